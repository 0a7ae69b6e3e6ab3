// Package runner is the one way through which a run goes, whether a terminal or a page asked for it:
// it checks the spec, waits its turn, launches the ranks and stores their events.
package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// RefusedError says that a spec cannot run here, and why.
type RefusedError struct{ error }

// Run is a run that has been accepted and stored.
type Run struct {
	store   *store.Store
	stored  *store.Run
	result  shared.Result
	journal *journal
	pace    pace
	watch   func(*shared.Result, shared.Event)
}

// Submit checks a spec and queues it. The caller must then call [Run.Execute].
func Submit(ctx context.Context, s *store.Store, spec shared.Spec) (*Run, error) {
	capacity, err := machine.Capacity()
	if err != nil {
		return nil, err
	}
	// A run that is under way holds memory that will be free when this one's turn comes.
	if Busy() {
		capacity.Memory = max(capacity.Memory, machine.System().Memory)
	}
	if spec, err = ranks.Resolve(spec, capacity); err != nil {
		return nil, RefusedError{err}
	}
	system := machine.System()
	if system.Entered, err = s.Entries(ctx, system.Host); err != nil {
		return nil, err
	}
	r := &Run{store: s}
	if r.stored, err = s.Create(ctx, spec, system); err != nil {
		return nil, fmt.Errorf("storing the run: %w", err)
	}
	r.result.Apply(r.stored.Created)
	return r, nil
}

// ID returns the run's ID.
func (r *Run) ID() string { return r.result.ID }

// Execute runs to the end, or until ctx ends or somebody cancels the run through the store.
// It calls watch after each event, with the result so far.
//
// The result says how the run went. An error means only that the store does not have all of it.
func (r *Run) Execute(ctx context.Context, watch func(*shared.Result, shared.Event)) (*shared.Result, error) {
	defer r.stored.Release()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r.watch, r.journal = watch, startJournal(context.WithoutCancel(ctx), r.stored, r.result.Summary(), cancel)

	ending := shared.Ending{Status: shared.Finished}
	if err := r.queueAndLaunch(ctx); errors.Is(err, context.Canceled) || err != nil && ctx.Err() != nil {
		ending.Status = shared.Cancelled
	} else if err != nil {
		ending = shared.Ending{Status: shared.Aborted, Error: err.Error()}
	}
	r.emit(shared.Event{Ended: &ending})
	if err := r.journal.close(); err != nil {
		return &r.result, fmt.Errorf("the run could not be stored: %w", err)
	}
	return &r.result, nil
}

func (r *Run) queueAndLaunch(ctx context.Context) error {
	release, err := takeTurn(ctx, r.stored.Behind)
	if err != nil {
		return err
	}
	defer release()
	r.emit(shared.Event{Started: true})
	capacity, err := machine.Capacity()
	if err != nil {
		return err
	}
	if _, err := ranks.Resolve(r.result.Spec, capacity); err != nil {
		return err
	}
	return launch.Run(ctx, ranks.Job{Spec: r.result.Spec, Host: capacity, Watched: r.store.ServerAddress(ctx) != ""}, r.observe)
}

func (r *Run) observe(report ranks.Report) {
	switch now := time.Now(); {
	case report.Event != nil:
		r.emit(*report.Event)
		if report.Event.Planned != nil || report.Event.Section != nil {
			r.pace.nextSection(now)
		}
	case report.Heartbeat != nil:
		if progress, due := r.pace.update(&r.result.Plan, report.Heartbeat.Section, report.Heartbeat.Done, now); due {
			r.emit(shared.Event{Progress: &progress})
		}
	}
}

func (r *Run) emit(e shared.Event) {
	e.Time = time.Now()
	r.result.Apply(e)
	r.journal.add(e, r.result.Summary())
	r.watch(&r.result, e)
}
