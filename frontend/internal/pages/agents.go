package pages

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	// AgentsPath is the address of the page that lists the agents.
	AgentsPath = "/agents"
	// AgentsTitle is its title.
	AgentsTitle = "Agents · flopdeck"

	agentsRefresh = 2 * time.Second
)

// agentWatch keeps a component's agents fresh while that is mounted and its tab is visible.
type agentWatch struct {
	agents []shared.Agent
	loaded bool
	err    error
	stop   context.CancelFunc
}

func (w *agentWatch) start(ctx app.Context) {
	var mounted context.Context
	mounted, w.stop = context.WithCancel(ctx)
	ctx.Async(func() {
		for first := true; mounted.Err() == nil; first = false {
			if first || !app.Window().Get("document").Get("hidden").Bool() {
				w.fetch(ctx)
			}
			time.Sleep(agentsRefresh)
		}
	})
}

// fetch renders only if there is news, as the browser may share its cores with a benchmark.
func (w *agentWatch) fetch(ctx app.Context) {
	agents, err := api.Agents()
	if err != nil {
		agents = w.agents
	}
	same := func(a, b shared.Agent) bool { return a.Name == b.Name && a.State == b.State && a.Since.Equal(b.Since) }
	if !w.loaded || errorText(err) != errorText(w.err) || !slices.EqualFunc(agents, w.agents, same) {
		ctx.Dispatch(func(app.Context) { w.agents, w.err, w.loaded = agents, err, true })
	}
}

func (w *agentWatch) end() {
	if w.stop != nil {
		w.stop()
	}
}

// Agents returns the page that lists the agents, and says how to add one.
func Agents() app.Composer { return &agentsPage{} }

type agentsPage struct {
	app.Compo
	watch agentWatch
}

func (p *agentsPage) OnMount(ctx app.Context) { p.watch.start(ctx) }

func (p *agentsPage) OnDismount() { p.watch.end() }

func (p *agentsPage) OnNav(app.Context) {
	api.AdoptToken()
	setTitle(AgentsTitle)
}

func (p *agentsPage) Render() app.UI {
	agents := p.watch.agents
	switch {
	case errors.Is(p.watch.err, api.ErrNotOwner):
		return locked()
	case !p.watch.loaded:
		return layout(app.Section().Class("card message").Body(
			app.H1().Text("Agents"),
			app.P().Text("The machines that have joined this server appear once the page is live."),
		))
	}
	return layout(
		app.Section().ID("agents").Class("card stack").Body(
			app.Div().Class("card-head").Body(
				app.Div().Body(app.H1().Text("Agents"), app.P().Class("about").Text(agentTotals(agents))),
				app.A().Class("button").Href("/").Hidden(len(agents) == 0).Text("Start a run"),
			),
			notice("bad", errorText(p.watch.err)),
			app.Ul().Class("agents").Body(app.Range(agents).Slice(func(i int) app.UI { return agentCard(&agents[i]) })),
		),
		&sharingPanel{Joining: true},
	)
}

func agentTotals(agents []shared.Agent) string {
	if len(agents) == 0 {
		return "No machine has joined yet. One that does appears here at once, and can then be chosen for a run."
	}
	var usable, cores int
	for i := range agents {
		if agents[i].Usable() {
			usable, cores = usable+1, cores+agents[i].Cores
		}
	}
	return strconv.Itoa(usable) + " of " + shared.Count(len(agents), "agent") + " can take a run, with " + shared.Count(cores, "core") + " in all."
}

func agentCard(a *shared.Agent) app.UI {
	var network string
	if len(a.Interfaces) > 0 {
		address, _, _ := strings.Cut(a.Interfaces[0].Address, "/")
		network = dotted(a.Interfaces[0].Name+" "+address, a.Interfaces[0].Speed())
	}
	return app.Li().DataSet("name", a.Name).Body(
		app.Div().Class("token-line").Body(
			app.Strong().Text(a.Name),
			agentBadge(a),
			app.If(a.Run != "", func() app.UI { return app.A().Href("/runs/%s", a.Run).Text("its run") }),
			app.Span().Class("about").Text("since "+date(a.Since)),
		),
		app.P().Text(a.CPU),
		app.P().Text(dotted(shared.Count(a.Cores, "core"), shared.Bytes(a.Memory), network)),
		app.P().Class("about").Text(dotted(a.OS, a.Architecture, "flopdeck "+a.Version)),
		app.P().Class("problem").Text(a.Problem),
	)
}

func agentBadge(a *shared.Agent) app.UI {
	tone := map[shared.AgentState]string{shared.AgentIdle: "good", shared.AgentBusy: "busy", shared.AgentUnusable: "warn"}[a.State]
	return app.Span().Class("badge", tone).Text(string(a.State))
}
