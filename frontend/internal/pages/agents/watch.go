package agents

import (
	"slices"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

const refresh = 2 * time.Second

// Watch keeps a component's agents fresh from Start to Stop.
type Watch struct {
	Agents []shared.Agent
	loaded bool
	err    error
	poll   ui.Poll
}

// Start belongs in the component's OnMount.
func (w *Watch) Start(ctx app.Context) { w.poll.Start(ctx, refresh, func() { w.fetch(ctx) }) }

// Stop belongs in its OnDismount.
func (w *Watch) Stop() { w.poll.Stop() }

// fetch renders only if there is news, as the browser may share its cores with a benchmark.
func (w *Watch) fetch(ctx app.Context) {
	agents, err := api.Agents()
	if err != nil {
		agents = w.Agents
	}
	same := func(a, b shared.Agent) bool { return a.Name == b.Name && a.State == b.State && a.Since.Equal(b.Since) }
	if !w.loaded || ui.ErrorText(err) != ui.ErrorText(w.err) || !slices.EqualFunc(agents, w.Agents, same) {
		ctx.Dispatch(func(app.Context) { w.Agents, w.err, w.loaded = agents, err, true })
	}
}
