package pages

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/view"
	"github.com/flopdeck/flopdeck/shared"
)

// hostsCard describes the hosts of a run that had others than the one which started it.
func hostsCard(r *shared.Result) app.UI {
	header, rows := shared.HostsHeader(), r.HostRows()
	if rows == nil {
		return app.Section().Hidden(true)
	}
	about := shared.Count(len(r.Nodes), "host")
	if r.Route != "" {
		about += ", reached through " + r.Route
	}
	command := r.Command()
	if r.Route == shared.AgentsRoute || r.FromText() { // no command line starts a run on agents
		command = ""
	}
	return app.Section().ID("hosts").Class("card").Body(
		app.H2().Body(view.Jump("hosts").Text("Hosts")),
		app.P().Class("about").Text(about+". Those that are alike share a row, and System Information describes the first."),
		app.Div().Class("scroll").TabIndex(0).Body(app.Table().Class("cases").Body(
			app.THead().Body(app.Tr().Body(app.Range(header).Slice(func(i int) app.UI { return app.Th().Scope("col").Text(header[i]) }))),
			app.TBody().Body(app.Range(rows).Slice(func(i int) app.UI {
				return app.Tr().Body(app.Range(rows[i]).Slice(func(j int) app.UI {
					if rows[i][j] == "" {
						return app.Td().Class("absent").Text("–")
					}
					return app.Td().Text(rows[i][j])
				}))
			})),
		)),
		app.Pre().Class("verbatim").Aria("label", "The command that repeats this run").Text(command),
	)
}
