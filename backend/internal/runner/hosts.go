package runner

import (
	"context"
	"maps"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/shared"
)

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
