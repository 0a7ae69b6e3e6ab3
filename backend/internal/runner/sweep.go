package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/accept"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/backend/internal/sweep"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// Sweep is a sweep that has been accepted and stored. It has no ranks and no place in a queue: each of its points has.
type Sweep struct {
	*sweep.Sweep
	// Passed, if it is set before [Sweep.Execute], is told of each point that is over.
	Passed func(*sweep.Point)

	// own stores the sweep's events, and is never launched.
	own      *Run
	hosts    Hosts
	criteria accept.Criteria
	// widest is the point with the most threads so far, whose hosts the result describes.
	widest *shared.Result
}

// SubmitSweep checks a spec that has a sweep, and stores it. The criteria are those of every point.
// The caller must then call [Sweep.Execute].
func SubmitSweep(ctx context.Context, s *store.Store, spec shared.Spec, hosts Hosts, criteria accept.Criteria) (_ *Sweep, err error) {
	if hosts.Route.Start == nil {
		return nil, RefusedError{fmt.Errorf("a sweep starts ranks for each point, which it cannot do under %s; start it by itself, with --hosts", hosts.Route.Name)}
	}
	w := &Sweep{Passed: func(*sweep.Point) {}, own: &Run{store: s}, hosts: hosts, criteria: criteria}
	if w.Sweep, err = sweep.New(spec); err == nil && w.isLocal() {
		err = w.settle(arrangeHere)
	}
	if err != nil {
		return nil, RefusedError{err}
	}
	if err := w.own.create(ctx, w.Spec); err != nil {
		return nil, fmt.Errorf("storing the sweep: %w", err)
	}
	return w, nil
}

func (w *Sweep) isLocal() bool { return w.hosts.Route.Name == launch.LocalRoute }

func arrangeHere(spec shared.Spec) (job ranks.Job, err error) {
	capacity, err := comingCapacity()
	if err == nil {
		spec, err = ranks.Resolve(spec, capacity)
	}
	if err != nil {
		return job, err
	}
	return ranks.Arrange(spec, make([]shared.Node, 1), []ranks.Share{{Capacity: capacity, Ranks: spec.Ranks}})
}

func (w *Sweep) settle(arrange sweep.Arranger) error {
	threadedRanks := 0
	for _, seat := range w.hosts.Route.Seats {
		threadedRanks += max(1, seat.Slots)
	}
	if err := w.Settle(arrange, threadedRanks); err != nil {
		return err
	}
	for i := range w.Points {
		job, err := arrange(w.Points[i].Spec)
		if err == nil {
			_, err = bind(w.criteria, job)
		}
		if err != nil {
			return fmt.Errorf("at %s: %w", w.Name(&w.Points[i]), err)
		}
	}
	return nil
}

// survey gathers other hosts once without running, so that every point is checked against them before the first runs.
func (w *Sweep) survey(ctx context.Context) error {
	w.own.session = w.hosts.session()
	defer w.own.session.Close()
	w.own.tellRoute()
	if w.hosts.Turn != nil {
		release, err := w.hosts.Turn(ctx, w.ID())
		if err != nil {
			return err
		}
		defer release()
	}
	w.own.emit(shared.Event{Started: true})
	if err := w.own.session.Gather(ctx); err != nil {
		return err
	}
	err := w.settle(w.own.session.Arrange)
	w.own.refused = err != nil
	return err
}

// ID returns that of the sweep's own result.
func (w *Sweep) ID() string { return w.own.ID() }

// Unstored is as for a [Run].
func (w *Sweep) Unstored() error { return w.own.Unstored() }

// Refused reports whether the sweep ended because a point did not suit the hosts that joined.
func (w *Sweep) Refused() bool { return w.own.refused }

// Execute is [Run.Execute] for a sweep. It goes on past a point that fails, and ends if one is cancelled.
func (w *Sweep) Execute(ctx context.Context, watch func(*shared.Result, shared.Event)) (*shared.Result, error) {
	own := w.own
	defer own.stored.Release()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	own.watch, own.journal = watch, startJournal(context.WithoutCancel(ctx), own.stored, own.result.Summary(), cancel)

	var err, unstored error
	if !w.isLocal() {
		err = w.survey(ctx)
	}
	if err == nil {
		unstored = w.runPoints(ctx, cancel)
	}
	ending := shared.Ending{Status: shared.Finished}
	if ctx.Err() != nil {
		ending.Status = shared.Cancelled
	} else if err != nil {
		ending = shared.Ending{Status: shared.Aborted, Error: err.Error()}
	}
	own.emit(shared.Event{Ended: &ending})
	if err := own.journal.close(); err != nil {
		return &own.result, fmt.Errorf("the sweep could not be stored: %w", err)
	}
	return &own.result, unstored
}

// runPoints returns an error only if the store lacks some of them.
func (w *Sweep) runPoints(ctx context.Context, cancel func()) (unstored error) {
	w.report()
	for i := 0; i < len(w.Points) && ctx.Err() == nil; i++ {
		p := &w.Points[i]
		if unstored = errors.Join(unstored, w.runPoint(ctx, i)); p.Result != nil && p.Result.Status == shared.Cancelled {
			cancel()
		}
		w.report()
		w.Passed(p)
	}
	section := w.own.result.Sections[0]
	section.Started, section.Finished, section.Verdict = w.own.result.Started, time.Now(), w.Verdict()
	w.own.emit(shared.Event{Section: &section})
	return unstored
}

func (w *Sweep) runPoint(ctx context.Context, i int) error {
	p := &w.Points[i]
	run, err := w.hosts.Submit(context.WithoutCancel(ctx), w.own.store, p.Spec, w.criteria)
	if p.Refusal = err; err != nil {
		return nil //nolint:nilerr // the point shows why it was refused, and the others still run
	}
	p.Result = &run.result
	w.report()
	_, err = run.Execute(ctx, func(r *shared.Result, e shared.Event) {
		switch {
		case e.Started && w.own.result.Status == shared.Queued:
			w.own.emit(shared.Event{Started: true})
		case e.Joined != nil && (w.widest == nil || r.Spec.Ranks*r.Spec.Threads > w.widest.Spec.Ranks*w.widest.Spec.Threads):
			w.widest = r
			w.own.emit(shared.Event{Joined: &shared.Joining{Spec: w.Spec, Route: r.Route, Nodes: r.Nodes}})
			w.own.takeEntries(ctx)
		}
		if e.Started || e.Progress != nil {
			w.own.emit(shared.Event{Progress: w.progress(i, r.Progress.Done)})
		}
	})
	return err
}

func (w *Sweep) report() {
	plan := w.Report()
	if w.widest != nil {
		plan.Runtime = w.widest.Runtime
	}
	switch w.Spec.Sweep.Over {
	case "transport":
		plan.Runtime.Transport, plan.Runtime.TransportNote = "", ""
	case "kernel":
		plan.Runtime.Kernel, plan.Runtime.FlopsPerCycle = "", 0
	}
	w.own.emit(shared.Event{Planned: &plan})
}

// progress expects the rest to be as much slower or faster than planned as the points that are over.
func (w *Sweep) progress(current int, done float64) *shared.Progress {
	const startUp = 0.3 // seconds of each point, for its ranks and their calibration
	var all, over, took float64
	for i := range w.Points {
		p := &w.Points[i]
		if all += startUp + p.Expected; i < current {
			over += startUp + p.Expected
			if r := p.Result; r != nil && !r.Started.IsZero() {
				took += r.Ended.Sub(r.Started).Seconds()
			}
		}
	}
	p, pace := &w.Points[current], 1.0
	if took > 0 {
		pace = took / over
	}
	over += done * (startUp + p.Expected)
	return &shared.Progress{
		Section: fmt.Sprintf("%s (%d of %d)", w.Name(p), current+1, len(w.Points)), SectionDone: done, Done: over / all, SecondsLeft: pace * (all - over),
	}
}
