// Package benchtest runs the steps of benchmarks in tests, on sound ranks or on faulty ones.
package benchtest

import (
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
	"github.com/flopdeck/flopdeck/ranks/internal/host"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/team"
	"github.com/flopdeck/flopdeck/shared"
)

// Machine returns a machine with a core for each rank, and typical rates.
func Machine(ranks int) bench.Machine {
	return bench.NewMachine(shared.Spec{Ranks: ranks}, host.Layout{Capacity: host.Capacity{Cores: ranks, Memory: 16 << 30, Cache: 32 << 20}, Hosts: make([]int, ranks)})
}

// Rig is what steps run on.
type Rig struct {
	Ranks int
	// Threads is the size of each rank's team, if above 1.
	Threads int
	// Kernels returns a rank's kernels. Without it, all ranks have the best.
	Kernels func(rank int) *kernel.Set
	// Tamper may change each payload on its way to another rank.
	Tamper func(tag int, payload []byte)
}

// Run has every rank plan for itself and run the steps, as in a real run. It returns rank 0's sections.
func (r Rig) Run(tb testing.TB, plan func(bench.Machine) []bench.Step) *shared.Plan {
	tb.Helper()
	var result shared.Plan
	body := func(world *comm.Comm) {
		e := bench.Env{World: world, Kernels: kernel.Best(), Machine: Machine(r.Ranks), Live: &bench.Live{}}
		e.Team = team.New(r.Threads, false, nil)
		defer e.Team.Close()
		e.Machine.RankThreads = e.Team.Size()
		if r.Kernels != nil {
			e.Kernels = r.Kernels(world.Rank())
		}
		world.UseKernels(e.Kernels)
		for _, step := range plan(e.Machine) {
			if section := e.Run(step); world.Rank() == 0 {
				result.Sections = append(result.Sections, section)
			}
			if name, done, _ := e.Live.Drain(); !(done >= 0 && done <= 1) {
				tb.Errorf("%s ends with a progress of %g", name, done)
			}
		}
	}
	if r.Tamper != nil {
		runTampered(r.Ranks, r.Tamper, body)
	} else {
		commtest.Run(tb, r.Ranks, body)
	}
	return &result
}

// RunStep is [Rig.Run] for one step.
func (r Rig) RunStep(tb testing.TB, step func(bench.Machine) bench.Step) *shared.Section {
	tb.Helper()
	return &r.Run(tb, func(m bench.Machine) []bench.Step { return []bench.Step{step(m)} }).Sections[0]
}

// Input returns an input with one case and HPL's usual variants.
func Input(n, nb, p, q int) *shared.HPLInput {
	return &shared.HPLInput{
		N: []int{n}, NB: []int{nb}, Grids: []shared.Grid{{P: p, Q: q}}, Threshold: bench.Threshold,
		PFact: []int{2}, NBMin: []int{4}, NDiv: []int{2}, RFact: []int{1}, Bcast: []int{1}, Depth: []int{1}, Swap: 2, SwapColumns: 64,
	}
}
