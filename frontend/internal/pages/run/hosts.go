package run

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
	if about += "."; len(r.Nodes) > 1 {
		about += " Those that are alike share a row, and System Information describes the first."
	}
	command := r.Command()
	if r.Route == shared.AgentsRoute || r.FromText() || r.Spec.Suite == shared.Exec { // no command line starts a run on agents, and a program has a card
		command = ""
	}
	return app.Section().ID("cluster").Class("card").Body(
		app.H2().Body(view.Jump("cluster").Text("Hosts")),
		app.P().Class("about").Text(about),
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
		app.Pre().Class("verbatim").Title("The command that repeats this run").Text(command),
	)
}
