package report

import (
	"fmt"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/chart"
	"github.com/flopdeck/flopdeck/frontend/internal/view"
	"github.com/flopdeck/flopdeck/shared"
)

// table shows a table's charts and rows.
type table struct {
	app.Compo
	Table shared.Table
	// Section is the ID of the table's card, and Place tells the table from all others of the page.
	Section, Place string
	Options        view.Options
	open           bool
}

func (t *table) Render() app.UI {
	title, about := t.Table.Title, app.P().Class("about").Text(t.Table.About)
	count := shared.Count(len(t.Table.Cases), "row")
	var charts []app.UI
	for n, c := range t.Table.Charts {
		charts = append(charts, t.chart(c, fmt.Sprintf("%s.%s.%d", view.Scale, t.Place, n)))
	}
	heading, drawn := app.H3().Text(title), app.Div().Body(charts...)
	switch {
	case t.Table.Detail && len(charts) == 0 && len(t.Table.Cases) == 0:
		return app.Div().Hidden(true)
	case t.Table.Detail && len(charts) == 0:
		return t.folded(title+": "+count, about)
	case t.Table.Detail:
		return app.Div().Body(heading, about, drawn, t.folded("Values: "+count, nil))
	}
	var oneRepeat app.UI
	columns := shownColumns(&t.Table)
	if isRepeated(&t.Table) {
		columns, oneRepeat = medianColumns(&t.Table), t.folded("Every column, from one repeat: "+count, nil)
		about = about.Text(t.Table.About + " Each score is the median of its repeats.")
	}
	if len(charts) == 0 {
		return app.Div().Body(heading, about, t.grid(columns), oneRepeat)
	}
	return app.Div().Body(heading, about, app.Div().Class("beside").Body(drawn, t.grid(columns)), oneRepeat)
}

// chart draws lines on the scale that an option chooses, with a link to the other.
func (t *table) chart(c shared.Chart, option string) app.UI {
	if c.Kind != shared.Lines || t.Options.File {
		return chart.Draw(&t.Table, c)
	}
	names := map[bool]string{false: "linear", true: "log"}
	next := names[!c.LogY]
	if t.Options.Get(option) == next {
		c.LogY, next = !c.LogY, ""
	}
	return chart.Draw(&t.Table, c, t.Options.With(option, next).Link(t.Section).Class("rescale").Text("Use "+names[!c.LogY]+" scale"))
}

// folded makes its rows in the browser only while they are shown, as they may grow every second.
func (t *table) folded(summary string, about app.UI) app.UI {
	return app.Details().Class("more").
		OnToggle(func(ctx app.Context, _ app.Event) { t.open = ctx.JSSrc().Get("open").Bool() }).
		Body(app.Summary().Text(summary), about, app.If(t.open || app.IsServer, func() app.UI { return t.grid(shownColumns(&t.Table)) }))
}

func (t *table) grid(columns []shownColumn) app.UI {
	for i := range columns {
		columns[i].Runs = columns[i].Runs && !t.Options.File
	}
	return grid(columns, t.Table.Cases, func(c shownColumn) app.UI { return c.head().Body(c.title()...) })
}

// Rows shows a table's rows alone.
func Rows(t *shared.Table) app.UI { return (&table{Table: *t}).grid(shownColumns(t)) }
