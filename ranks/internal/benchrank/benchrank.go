// Package benchrank is the life of a rank that runs benchmarks: it joins, calibrates, plans, runs each step and reports.
package benchrank

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/control"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/ranks/internal/rank"
	"github.com/flopdeck/flopdeck/ranks/internal/suites"
	"github.com/flopdeck/flopdeck/shared"
)

// heapLimit is the only thing that starts a collection. Just the NATS transport allocates enough to reach it.
const heapLimit = 48 << 20

type worker struct {
	*rank.Process
	live bench.Live
}

// Run works as a rank until the owner hangs up. The work may then still be running, so the process must exit.
func Run(ticket control.Ticket) error {
	runtime.GOMAXPROCS(2)
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(heapLimit)
	joined, err := rank.Join(ticket)
	if err != nil {
		return err
	}
	w := &worker{Process: joined}
	w.Progress = w.live.Drain
	runtime.GOMAXPROCS(max(1, w.Job.Spec.Threads) + 1) // one more than compute, for heartbeats
	go func() {
		report := control.Report{Done: true}
		if err := w.work(); err != nil {
			report = control.Report{Failure: err.Error()}
		}
		w.SendProfile(report.Done)
		w.SendTrace()
		_ = w.Report(report) // fails only if the owner has gone
		w.Linger()
	}()
	return w.Attend()
}

// publish sends an event if this is rank 0.
func (w *worker) publish(e shared.Event) error {
	if w.Rank != 0 {
		return nil
	}
	return w.Report(control.Report{Event: &e})
}

func (w *worker) work() (err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case runtime.Error:
			err = fmt.Errorf("%w\n%s", problem, debug.Stack())
		default:
			err = fmt.Errorf("%v", problem)
		}
	}()
	layout, err := w.layout()
	if err != nil {
		return err
	}
	env := bench.Env{Live: &w.live, Machine: bench.NewMachine(w.Job.Spec, layout), Nodes: w.Job.Nodes}
	if env.Kernels, err = bench.FindKernels(w.Job.Spec.Kernel); err != nil {
		return err
	}
	spin := !slices.Contains(layout.Crowded, w.Rank)
	pinned, err := w.settle(&env, spin)
	if err != nil {
		return err
	}
	if err := w.connect(&env, p2p.Options{Spin: spin, Link: env.Machine.Link}); err != nil {
		return err
	}
	request := bench.Request{Spec: w.Job.Spec, Machine: env.Machine}
	plan, err := suites.Plan(request)
	if err != nil {
		return err
	}
	if err := agree(env.World, plan); err != nil {
		return err
	}
	plan.Notes = append(plan.Notes, w.Job.Notes...)
	for i := range plan.Steps {
		plan.Steps[i].Section.Expected += w.pause(i).Seconds()
	}
	if err := w.publish(shared.Event{Planned: describe(plan, env, gatherPlaces(&env, pinned))}); err != nil {
		return err
	}
	debug.FreeOSMemory()
	mem.ShedCode()
	w.StartTrace(env.World)
	w.StartProfile() // only now, or the calibration would fill the traffic map of a short run
	if err = w.runRounds(&env, request, plan); err == nil {
		env.World.FinishTrace()
	}
	return err
}

// connect opens and calibrates each transport of the run.
func (w *worker) connect(env *bench.Env, options p2p.Options) error {
	for i, name := range (bench.Request{Spec: w.Job.Spec}).Transports() {
		world, engine, err := w.Connect(name, env.Machine.Hosts, options)
		if err != nil {
			return err
		}
		world.UseKernels(env.Kernels)
		var rates bench.Rates
		engine.Unslowed(func() { rates = bench.Calibrate(world, env.Kernels).Under(options.Link) })
		if i == 0 {
			env.World, env.Machine.Rates = world, rates
		} else {
			env.Others, env.Machine.Others = append(env.Others, world), append(env.Machine.Others, rates)
		}
	}
	return nil
}

// agree makes sure that all ranks will run the same steps. Builds without a version may differ unnoticed.
func agree(world *comm.Comm, plan bench.Plan) error {
	digest := fnv.New32a()
	for _, step := range plan.Steps {
		_, _ = fmt.Fprintln(digest, step.Section.Name, int64(step.Bytes))
	}
	first := []uint64{uint64(digest.Sum32())}
	if comm.Bcast(world, first, 0); first[0] != uint64(digest.Sum32()) {
		return errors.New("it planned other work than rank 0; are they the same build of flopdeck?")
	}
	return nil
}

// pause returns the rest before a step. The owner takes a core for a moment to store the plan or a
// finished section, and a browser to draw it. The next test must not be timed meanwhile.
func (w *worker) pause(step int) time.Duration {
	switch {
	case !w.Job.Watched:
		return 40 * time.Millisecond
	case step == 0:
		return 1500 * time.Millisecond
	default:
		return 300 * time.Millisecond
	}
}

func describe(plan bench.Plan, env bench.Env, places []shared.Rank) *shared.Plan {
	m := env.Machine
	var names, notes []string
	for _, world := range env.Worlds() {
		names, notes = append(names, world.Traits().Name), append(notes, world.Traits().Note)
	}
	one, all := plan.Bytes()
	described := &shared.Plan{
		Ranks: places, BytesPerRank: int(one), Bytes: int(all), HPL: plan.HPL, Notes: plan.Notes, Groups: plan.Groups,
		Runtime: shared.Runtime{
			Transport: strings.Join(names, ","), TransportNote: cmp.Or(notes...), Kernel: env.Kernels.Name,
			Cores: min(m.Ranks*m.RankThreads, m.Cores), UsableMemory: m.Memory, Tick: bench.Tick(), GHz: m.Hertz / 1e9,
			FlopsPerCycle: min(m.FlopsPerCycle(), env.Kernels.MostFlops),
		},
	}
	for i := range plan.Steps {
		described.Sections = append(described.Sections, plan.Steps[i].Section)
	}
	return described
}
