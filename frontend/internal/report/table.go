package report

import (
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/chart"
	"github.com/flopdeck/flopdeck/shared"
)

type table struct {
	app.Compo
	Table shared.Table
	open  bool
}

func (t *table) Render() app.UI {
	title, about := t.Table.Title, app.P().Class("about").Text(t.Table.About)
	count := shared.Count(len(t.Table.Cases), "row")
	if t.Table.Detail && len(t.Table.Charts) == 0 {
		return t.folded(title+": "+count, about)
	}
	parts := []app.UI{app.H3().Text(title), about}
	for _, c := range t.Table.Charts {
		parts = append(parts, chart.Draw(&t.Table, c))
	}
	if t.Table.Detail {
		return app.Div().Body(append(parts, t.folded("Values: "+count, nil))...)
	}
	return app.Div().Body(append(parts, t.grid())...)
}

// folded makes its rows in the browser only while they are shown, as they may grow every second.
func (t *table) folded(summary string, about app.UI) app.UI {
	return app.Details().Class("more").
		OnToggle(func(ctx app.Context, _ app.Event) { t.open = ctx.JSSrc().Get("open").Bool() }).
		Body(app.Summary().Text(summary), about, app.If(t.open || app.IsServer, t.grid))
}

func (t *table) grid() app.UI {
	columns := slices.DeleteFunc(slices.Clone(t.Table.Columns), func(c shared.Column) bool { return c.Detail })
	checked := slices.ContainsFunc(t.Table.Cases, func(c shared.Case) bool { return c.Verdict != "" })
	var head, body []app.UI
	for _, column := range columns {
		head = append(head, app.Th().Scope("col").Body(app.Span().Text(column.Label), app.Span().Class("unit").Text(column.Unit)))
	}
	if checked {
		head = append(head, app.Th().Scope("col").Text("Check"))
	}
	for _, c := range t.Table.Cases {
		body = append(body, t.row(c, columns, checked))
	}
	if len(body) == 0 {
		body = append(body, t.row(shared.Case{}, columns, false))
	}
	return app.Div().Class("scroll").TabIndex(0).Body(
		app.Table().Class("cases").Body(app.THead().Body(app.Tr().Body(head...)), app.TBody().Body(body...)),
	)
}

func (t *table) row(c shared.Case, columns []shared.Column, checked bool) app.UI {
	var cells []app.UI
	for _, column := range columns {
		text, class := format(t.Table.Value(c, column.Key)), ""
		if column.Better != "" {
			class = "strong"
			if c.Verdict == shared.Failed {
				text, class = "failed", "failed"
			}
		}
		cells = append(cells, app.Td().Class(class).Text(text))
	}
	if checked {
		cells = append(cells, app.Td().Body(verdictBadge(c.Verdict)))
	}
	return app.Tr().Body(cells...)
}
