package run

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/view"
	"github.com/flopdeck/flopdeck/shared"
)

// programCard stands in place of the scores in the run of a user's program.
func programCard(r *shared.Result) app.UI {
	if r.Spec.Suite != shared.Exec {
		return app.Section().Hidden(true)
	}
	about := "Its output went to the terminal, and is not stored. flopdeck does not check its results."
	if !r.Spec.Profile && !r.Spec.Trace {
		about += " With --profile or --trace, this page would show where its time went."
	} else if r.Status == shared.Finished && r.Profiles == nil && r.Trace == nil {
		about += " Nothing was recorded: that needs a program that calls comm.Join and comm.Finish."
	}
	return app.Section().ID("program").Class("card").Body(
		app.H2().Body(view.Jump("program").Text("Program")),
		app.P().Class("about").Text(about),
		app.Pre().Class("verbatim").Title("The command that repeats this run").Text(r.Command()),
	)
}
