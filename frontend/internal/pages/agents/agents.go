// Package agents shows the machines that have joined the server.
package agents

import (
	"errors"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/tokens"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// Title is that of the page.
const Title = "Agents · flopdeck"

// Page returns the page that lists the agents, and says how to add one.
func Page() app.Composer { return &page{} }

type page struct {
	app.Compo
	watch Watch
}

func (p *page) OnMount(ctx app.Context) { p.watch.Start(ctx) }

func (p *page) OnDismount() { p.watch.Stop() }

func (p *page) OnNav(app.Context) {
	api.AdoptToken()
	ui.SetTitle(Title)
}

func (p *page) Render() app.UI {
	agents := p.watch.Agents
	switch {
	case errors.Is(p.watch.err, api.ErrNotOwner):
		return ui.Locked()
	case !p.watch.loaded:
		return ui.Layout(ui.Message("Agents",
			app.P().Text("The machines that have joined this server appear once the page is live."),
		))
	}
	return ui.Layout(
		app.Section().ID("agents").Class("stack").Body(
			ui.Head("Agents", totals(agents), app.A().Class("button").Href("/").Hidden(len(agents) == 0).Text("Start a run")),
			ui.Failure(p.watch.err),
			app.Ul().Class("agents").Body(app.Range(agents).Slice(func(i int) app.UI { return card(&agents[i]) })),
		),
		&tokens.Panel{Joining: true},
	)
}

func totals(agents []shared.Agent) string {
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

func card(a *shared.Agent) app.UI {
	var network string
	if len(a.Interfaces) > 0 {
		address, _, _ := strings.Cut(a.Interfaces[0].Address, "/")
		network = ui.Dotted(a.Interfaces[0].Name+" "+address, a.Interfaces[0].Speed())
	}
	return app.Li().Class("card").DataSet("name", a.Name).Body(
		app.Div().Class("token-line").Body(
			app.Strong().Text(a.Name),
			Badge(a),
			app.If(a.Run != "", func() app.UI { return app.A().Href("/runs/%s", a.Run).Text("its run") }),
			app.Span().Class("about").Text("since "+ui.Date(a.Since)),
		),
		app.P().Text(a.CPU),
		app.P().Text(ui.Dotted(shared.Count(a.Cores, "core"), shared.Bytes(a.Memory), network)),
		app.P().Class("about").Text(ui.Dotted(a.OS, a.Architecture, "flopdeck "+a.Version)),
		app.P().Class("problem").Text(a.Problem),
	)
}

// Badge shows the state of an agent.
func Badge(a *shared.Agent) app.UI {
	tone := map[shared.AgentState]string{shared.AgentIdle: "good", shared.AgentBusy: "busy", shared.AgentUnusable: "warn"}[a.State]
	return app.Span().Class("badge", tone).Text(string(a.State))
}
