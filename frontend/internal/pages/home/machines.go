package home

import (
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/pages/agents"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// machines is the start form's choice of where to run: some agents, the server's own machine, or both.
type machines struct {
	agents.Watch
	ticked map[string]bool
}

// offered returns the server's machine and the agents. One that has gone is there only while it is ticked,
// so that a run is refused with its name, and does not silently go without it.
func (m *machines) offered(ownRanks int) []shared.Agent {
	all := append([]shared.Agent{{Name: shared.ServersMachine, State: shared.AgentIdle, Ranks: ownRanks}}, m.Agents...)
	all = slices.DeleteFunc(all, func(a shared.Agent) bool { return a.State == shared.AgentGone && !m.ticked[a.Name] })
	var forgotten []string
	for name, ticked := range m.ticked {
		if ticked && !slices.ContainsFunc(all, func(a shared.Agent) bool { return a.Name == name }) {
			forgotten = append(forgotten, name)
		}
	}
	slices.Sort(forgotten)
	for _, name := range forgotten {
		all = append(all, shared.Agent{Name: name, State: shared.AgentGone})
	}
	return all
}

// chosen returns the names of the ticked machines, and the ranks that fill them. Without any, the run is the server's.
func (m *machines) chosen(ownRanks int) (names []string, ranks int) {
	for _, a := range m.offered(ownRanks) {
		if m.ticked[a.Name] {
			names, ranks = append(names, a.Name), ranks+a.Ranks
		}
	}
	if names == nil {
		return nil, ownRanks
	}
	return names, ranks
}

func (m *machines) field(ownRanks int) app.UI {
	offered := m.offered(ownRanks)
	if len(offered) == 1 {
		return app.P().ID("machines").Class("about").Body(app.Span().Text("It runs on the server's machine. "), app.A().Href(ui.AgentsPath).Text("Add other machines"))
	}
	names, _ := m.chosen(ownRanks)
	return app.FieldSet().ID("machines").Class("field machines").Body(
		app.Legend().Text("Machines"),
		app.Div().Class("actions").Body(
			app.Button().ID("all-agents").Type("button").OnClick(m.tickAgents).Text("All agents"),
			app.Button().ID("no-agents").Type("button").OnClick(func(app.Context, app.Event) { m.ticked = nil }).Text("None"),
			app.A().Href(ui.AgentsPath).Text("Their hardware"),
		),
		app.Div().Class("choices").Body(app.Range(offered).Slice(func(i int) app.UI { return m.box(&offered[i]) })),
		app.Span().Class("about").Text("With none ticked, it runs on the server's machine. A busy agent is waited for."),
		app.If(len(names) > 1, func() app.UI {
			return ui.Field("Network", "An interface or a subnet, such as ib0 or 10.1.0.0/16.", app.Input().Type("text").Name("interface").Placeholder("the one that reaches the server"))
		}),
	)
}

func (m *machines) box(a *shared.Agent) app.UI {
	label, state := a.Name, agents.Badge(a)
	if a.Name == shared.ServersMachine {
		label, state = "The server's machine", app.Span()
	}
	return app.Label().Title("%s", a.Problem).Body(
		app.Input().Type("checkbox").DataSet("name", a.Name).Checked(m.ticked[a.Name]).Disabled(!a.Usable() && !m.ticked[a.Name]).OnChange(m.tick),
		app.Span().Text(label), state, app.Span().Class("about").Text(shared.Count(a.Ranks, "core")),
	)
}

func (m *machines) tick(ctx app.Context, _ app.Event) {
	m.set(ctx.JSSrc().Get("dataset").Get("name").String(), ctx.JSSrc().Get("checked").Bool())
}

func (m *machines) tickAgents(app.Context, app.Event) {
	for i := range m.Agents {
		m.set(m.Agents[i].Name, m.Agents[i].Usable())
	}
}

func (m *machines) set(name string, ticked bool) {
	if m.ticked == nil {
		m.ticked = map[string]bool{}
	}
	m.ticked[name] = ticked
}
