package benchrank

import (
	"runtime"
	"runtime/debug"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/suites"
	"github.com/flopdeck/flopdeck/shared"
)

// runRounds runs the plan of a request once, and then again until the spec's duration is over.
func (w *worker) runRounds(env *bench.Env, request bench.Request, plan bench.Plan) (err error) {
	start := time.Now()
	for before := 0; ; before += len(plan.Steps) {
		if err := w.runSteps(env, plan.Steps, before); err != nil || w.Job.Spec.Duration == 0 {
			return err
		}
		w.live.Rest()
		if !bench.AsFirstSays(env.World, time.Since(start).Seconds() < w.Job.Spec.Duration) { // the ranks' clocks need not agree
			return nil
		}
		// A new plan has the same steps, without what the old ones noted for each other.
		if plan, err = suites.Plan(request); err != nil {
			return err
		}
		runtime.GC() // or garbage would pile up until a collection fell into timed code
	}
}

// runSteps runs one round, which so many steps came before.
func (w *worker) runSteps(env *bench.Env, steps []bench.Step, before int) error {
	for i, step := range steps {
		time.Sleep(w.pause(before + i))
		if mem.OnHeap {
			debug.SetMemoryLimit(heapLimit + int64(step.Bytes))
		}
		section := env.Run(step)
		if err := w.publish(shared.Event{Section: &section}); err != nil {
			return err
		}
	}
	return nil
}
