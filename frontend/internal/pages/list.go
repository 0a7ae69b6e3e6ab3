package pages

import (
	"context"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/report"
	"github.com/flopdeck/flopdeck/shared"
)

const listRefresh = 4 * time.Second

type runList struct {
	app.Compo
	runs   []shared.Summary
	loaded bool
	err    error
	stop   context.CancelFunc
}

func (l *runList) OnMount(ctx app.Context) {
	var mounted context.Context
	mounted, l.stop = context.WithCancel(ctx)
	ctx.Async(func() {
		l.refresh(ctx)
		for {
			select {
			case <-mounted.Done():
				return
			case <-time.After(listRefresh):
				if !app.Window().Get("document").Get("hidden").Bool() {
					l.refresh(ctx)
				}
			}
		}
	})
}

func (l *runList) OnDismount() {
	if l.stop != nil {
		l.stop()
	}
}

func (l *runList) refresh(ctx app.Context) {
	runs, err := api.Runs()
	ctx.Dispatch(func(app.Context) {
		if l.err = err; err == nil {
			l.runs, l.loaded = runs, true
		}
	})
}

func (l *runList) Render() app.UI {
	return app.Section().Class("card").Body(
		app.H2().Text("Runs"),
		notice("bad", errorText(l.err)),
		app.Ul().Class("runs").Body(app.Range(l.runs).Slice(func(i int) app.UI { return &runItem{Run: l.runs[i]} })),
		app.If(l.loaded && len(l.runs) == 0, func() app.UI {
			return app.P().Class("empty").Text("No runs yet. Those started here or in a terminal will be listed with their headline figures.")
		}),
	)
}

// runItem is a component so that a refresh renders only the runs that changed.
type runItem struct {
	app.Compo
	Run shared.Summary
}

func (item *runItem) Render() app.UI {
	run := item.Run
	return app.Li().Body(app.A().Href("/runs/%s", run.ID).Body(
		app.Div().Class("run-line").Body(
			app.Strong().Text(suiteName(run.Suite)),
			report.Status(run.Status, run.Verdict),
			app.Span().Class("about").Text(settings(run.Preset, run.Ranks, run.Transport)+" · "+run.Host+" · "+date(run.Created)),
		),
		app.Div().Class("run-figures").Body(app.Range(run.Headlines).Slice(func(i int) app.UI {
			f := run.Headlines[i]
			return app.Div().Body(
				app.Div().Class("about").Text(f.Label),
				report.Quantity(f),
				app.Range(f.Caveats).Slice(func(i int) app.UI { return app.Div().Class("caveat").Text("! " + f.Caveats[i].Label) }),
			)
		})),
	))
}
