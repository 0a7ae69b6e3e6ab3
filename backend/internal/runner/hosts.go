package runner

import (
	"context"
	"maps"

	"github.com/flopdeck/flopdeck/backend/internal/accept"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

// Hosts says where runs take place, such as the points of a sweep.
type Hosts struct {
	Route launch.Route
	// Say is that of each session, and Turn that of the run with an ID. Either may be nil.
	Say  func(string)
	Turn func(ctx context.Context, run string) (release func(), err error)
}

func (h Hosts) session() *launch.Session {
	session := launch.NewSession(h.Route)
	if h.Say != nil {
		session.Say = h.Say
	}
	return session
}

// Submit is [SubmitJudged] in a new session on these hosts, which [Run.Execute] closes.
func (h Hosts) Submit(ctx context.Context, s *store.Store, spec shared.Spec, criteria accept.Criteria) (*Run, error) {
	run, err := SubmitJudged(ctx, s, spec, h.session(), criteria)
	if err == nil {
		run.turn = h.Turn
	}
	return run, err
}

// tellRoute lets pages say what a run on other hosts waits for.
func (r *Run) tellRoute() {
	switch route := r.session.Route; {
	case route.Start == nil:
		r.emit(shared.Event{Routed: &shared.Routing{Route: route.Name}})
	case route.Name != launch.LocalRoute:
		r.emit(shared.Event{Routed: &shared.Routing{Route: route.Name, Hosts: len(route.Seats)}})
	}
}

// takeEntries puts what the owner has entered about the run's hosts in place of the entries for this one.
func (r *Run) takeEntries(ctx context.Context) {
	if !r.result.Elsewhere() {
		return
	}
	entries := map[string]string{}
	stored, _ := r.store.Entries(ctx, r.result.Machine()) // the run can do without
	if maps.Copy(entries, stored); !maps.Equal(entries, r.result.System.Entered) {
		r.emit(shared.Event{Entered: entries})
	}
}
