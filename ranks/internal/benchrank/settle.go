package benchrank

import (
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/host"
	"github.com/flopdeck/flopdeck/ranks/internal/team"
	"github.com/flopdeck/flopdeck/shared"
)

func (w *worker) layout() (host.Layout, error) {
	if w.Job.Layout != nil {
		return *w.Job.Layout, nil
	}
	return w.Job.Host.Alone(w.Size, max(1, w.Job.Spec.Threads), w.Job.Spec.CPUs)
}

// settle starts and pins the compute threads before they touch any memory, and reports whether they are pinned.
func (w *worker) settle(env *bench.Env, spin bool) (bool, error) {
	cpus := env.Machine.Pins[w.Rank]
	if cpus == nil {
		env.Team = team.New(env.Machine.RankThreads, spin, nil)
		return false, nil
	}
	pinned := make([]bool, len(cpus))
	pin := func(thread int) {
		runtime.LockOSThread()
		pinned[thread] = host.Pin(cpus[thread])
	}
	pin(0)
	env.Team = team.New(len(cpus), spin, pin)
	refused := slices.Index(pinned, false)
	if refused >= 0 && w.Job.Spec.CPUs != "" {
		return false, fmt.Errorf("--cpus: the system refused to pin a thread to CPU %d", cpus[refused])
	}
	return refused < 0, nil
}

// gatherPlaces returns, on rank 0, where every rank is.
func gatherPlaces(env *bench.Env, pinned bool) (places []shared.Rank) {
	mine, all := []int{os.Getpid(), 0}, make([]int, 2*env.World.Size())
	if pinned {
		mine[1] = 1
	}
	if comm.Gather(env.World, mine, all, 0); env.World.Rank() != 0 {
		return nil
	}
	here, _ := os.Hostname()
	for rank, cpus := range env.Machine.Pins {
		place := shared.Rank{Host: here, PID: all[2*rank], CPU: -1}
		if env.Nodes != nil {
			place.Host = env.Nodes[env.Machine.Hosts[rank]].Name
		}
		if all[2*rank+1] == 1 {
			place.CPU, place.CPUs = cpus[0], cpus
		}
		places = append(places, place)
	}
	return places
}
