package list

import (
	"fmt"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/compare"
)

// ticksKey keeps the ticks for the life of the tab, so that they outlast a search and a look at a run.
func (l *runList) ticksKey() string { return fmt.Sprint("flopdeck.ticked.board=", l.Board) }

func (l *runList) setTicked(ctx app.Context, ids []string) {
	l.ticked = ids
	_ = ctx.SessionStorage().Set(l.ticksKey(), ids) // without it, they last as long as the page
}

func (l *runList) tick(ctx app.Context, e app.Event) {
	id, value := changed(e)
	ids := slices.DeleteFunc(slices.Clone(l.ticked), func(other string) bool { return other == id })
	if value != "" {
		ids = append(ids, id)
	}
	l.setTicked(ctx, ids)
}

func (l *runList) untick(ctx app.Context, _ app.Event) { l.setTicked(ctx, nil) }

func (l *runList) compareBar() app.UI {
	count, advice := len(l.ticked), "The first that you ticked is the baseline."
	if count < 2 {
		advice = "Tick another to compare."
	} else if count > compare.MaxRuns {
		advice = fmt.Sprintf("At most %d can be compared.", compare.MaxRuns)
	}
	return app.Div().Class("compare-bar").Hidden(count == 0).Body(
		app.Span().Role("status").Body(app.Strong().Text(shared.Count(count, "run")+" ticked"), app.Span().Class("about").Text(advice)),
		app.Button().ID("untick").OnClick(l.untick).Text("Clear"),
		app.A().ID("compare-ticked").Class("button").Href("%s", compare.Query{Runs: l.ticked}.Link()).Hidden(count < 2 || count > compare.MaxRuns).Text("Compare"),
	)
}
