// Package runner is the one way through which a run goes, whether a terminal or a page asked for it:
// it checks the spec, waits its turn, launches the ranks and stores their events.
package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/accept"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/backend/internal/queue"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// Run is a run that has been accepted and stored.
type Run struct {
	store   *store.Store
	stored  *store.Run
	session *launch.Session
	refused bool
	result  shared.Result
	journal *journal
	pace    pace
	rounds  rounds
	traces  ranks.TraceCollector
	watch   func(*shared.Result, shared.Event)
	// turn, if it is set, keeps the run queued in place of this host's queue.
	turn func(ctx context.Context, run string) (release func(), err error)
}

// Submit checks a spec and queues it for a session's hosts. The caller must then call [Run.Execute].
func Submit(ctx context.Context, s *store.Store, spec shared.Spec, session *launch.Session) (*Run, error) {
	return SubmitJudged(ctx, s, spec, session, accept.Criteria{})
}

// SubmitJudged is [Submit] for a run that must meet some criteria.
func SubmitJudged(ctx context.Context, s *store.Store, spec shared.Spec, session *launch.Session, criteria accept.Criteria) (*Run, error) {
	spec, err := vet(spec, session.Route)
	if err == nil {
		err = vetCriteria(criteria, spec, session.Route)
	}
	if err != nil {
		return nil, err
	}
	r := &Run{store: s, session: session, rounds: rounds{criteria: criteria}, pace: pace{duration: spec.Duration}}
	if err := r.create(ctx, spec); err != nil {
		return nil, fmt.Errorf("storing the run: %w", err)
	}
	return r, nil
}

// create stores the run as queued, with what the owner has entered about this host.
func (r *Run) create(ctx context.Context, spec shared.Spec) (err error) {
	system := machine.System()
	if system.Entered, err = r.store.Entries(ctx, system.Host); err != nil {
		return err
	}
	if r.stored, err = r.store.Create(ctx, spec, system); err == nil {
		r.result.Apply(r.stored.Created)
	}
	return err
}

// ID returns the run's ID.
func (r *Run) ID() string { return r.result.ID }

// Unstored returns why the run will not be kept, if that is known from the start.
func (r *Run) Unstored() error { return r.stored.Unstored }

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
	if err := r.queueAndLaunch(ctx); errors.Is(err, context.Canceled) || err != nil && ctx.Err() != nil && r.session.Route.Start != nil {
		ending.Status = shared.Cancelled
	} else if err != nil {
		ending = shared.Ending{Status: shared.Aborted, Error: err.Error()}
	}
	traceErr := r.keepTrace(context.WithoutCancel(ctx))
	r.emit(shared.Event{Ended: &ending})
	if err := r.journal.close(); err != nil {
		return &r.result, fmt.Errorf("the run could not be stored: %w", err)
	}
	return &r.result, traceErr
}

// Refused reports whether the run ended because its spec did not suit the hosts that joined.
func (r *Run) Refused() bool { return r.refused }

func (r *Run) queueAndLaunch(ctx context.Context) error {
	r.tellRoute()
	release, err := r.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer release()
	// A launcher ends all its processes with the last rank, so those stay until the report is out.
	if r.session.Route.Start != nil {
		defer r.session.Close()
	}
	r.emit(shared.Event{Started: true})
	if err := r.session.Gather(ctx); err != nil {
		return err
	}
	job, err := r.session.Arrange(r.result.Spec)
	if err == nil {
		r.rounds.open, err = bind(r.rounds.criteria, job)
	}
	if r.refused = err != nil; r.refused {
		return err
	}
	r.emit(shared.Event{Joined: &shared.Joining{Spec: job.Spec, Route: r.session.Route.Name, Nodes: job.Nodes}})
	r.takeEntries(ctx)
	job.Watched = r.store.ServerAddress(ctx) != ""
	err = r.session.Run(ctx, job, r.observe)
	_, r.refused = errors.AsType[launch.UnstartableError](err)
	return err
}

// takeTurn waits for this host, if the ranks are to be its children. Other hosts are waited for once they have joined.
func (r *Run) takeTurn(ctx context.Context) (release func(), err error) {
	if r.turn != nil {
		return r.turn(ctx, r.ID())
	}
	if r.session.Route.Name != launch.LocalRoute {
		return func() {}, nil
	}
	if queue.Busy() {
		r.session.Say("Waiting for another run on this host to end.")
	}
	return queue.TakeTurn(ctx, r.stored.Behind)
}

func (r *Run) observe(report ranks.Report) {
	switch now := time.Now(); {
	case report.Event != nil:
		r.record(*report.Event, now)
	case report.Trace != nil:
		r.traces.Add(report.Rank, report.Trace)
	case report.Heartbeat != nil:
		r.advance(report.Heartbeat.Section, report.Heartbeat.Done, now)
	}
}

func (r *Run) emit(e shared.Event) {
	e.Time = time.Now()
	r.result.Apply(e)
	r.journal.add(e, &r.result)
	r.watch(&r.result, e)
}
