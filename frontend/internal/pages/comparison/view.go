package comparison

import (
	"fmt"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/chart"
	"github.com/flopdeck/flopdeck/frontend/internal/report"
	"github.com/flopdeck/flopdeck/shared/compare"
)

// view is a comparison with the query that led to it.
type view struct {
	*compare.Comparison
	query compare.Query
}

// cards returns the parts of the page. The comparison is nil if the query has no runs.
func cards(c *compare.Comparison, q compare.Query) []app.UI {
	if c == nil {
		return []app.UI{app.Section().Class("card").Body(addForm(q))}
	}
	v := view{c, q}
	parts := []app.UI{app.Section().ID("sides").Class("card stack").Body(v.runs(), addForm(q))}
	if len(c.Runs) < 2 {
		return parts
	}
	var warnings []app.UI
	for _, warning := range c.Warnings {
		warnings = append(warnings, app.P().Class("notice warn").Text("! "+warning))
	}
	parts = append(parts, app.Div().ID("warnings").Class("stack").Body(warnings...), v.scores(), v.radar())
	for _, g := range c.Groups {
		parts = append(parts, v.sweeps(g))
	}
	return append(parts,
		v.differences("parameters", "Parameters that differ", "The runs agree in all parameters that they state.", c.Parameters),
		v.differences("hardware", "Hardware and software that differ", "The runs agree in all that they state about their systems.", c.Hardware),
		v.notes())
}

func link(q compare.Query, text string) app.HTMLA { return app.A().Href("%s", q.Link()).Text(text) }

func (v view) runs() app.UI {
	return app.Ul().Class("sides").Body(app.Range(v.Runs).Slice(func(i int) app.UI {
		r, rebased := v.Runs[i], v.query
		rebased.Baseline = r.ID
		var role app.UI = link(rebased, "Make baseline").Class("rebase")
		if i == v.Baseline {
			role = app.Span().Class("badge busy").Text("Baseline")
		}
		return app.Li().Body(
			app.Div().Class("side-name").Body(app.Strong().Text(r.Letter), chart.Swatch(i), app.A().Href("/runs/%s", r.ID).Text(r.Title)),
			app.P().Class("about").Text(r.Facts()),
			app.Div().Class("actions").Body(role, link(v.query.Without(r.ID), "Remove").Class("remove")),
		)
	}))
}

func addForm(q compare.Query) app.UI {
	if len(q.Runs) == compare.MaxRuns {
		return app.P().Class("about").Text(fmt.Sprintf("A comparison takes at most %d runs. Remove one to add another.", compare.MaxRuns))
	}
	hidden := func(name, value string) app.UI { return app.Input().Type("hidden").Name(name).Value(value) }
	label := "Add a run by its ID or its link"
	if len(q.Runs) == 1 {
		label = "Add a second run by its ID or its link"
	}
	return app.Form().ID("add").Method("get").Action(compare.Path).Body(
		hidden("runs", strings.Join(q.Runs, ",")), hidden("baseline", q.Baseline), hidden("view", string(q.View)),
		app.Label().Class("field").Body(
			app.Span().Class("label").Text(fmt.Sprintf("%s (up to %d in all)", label, compare.MaxRuns)),
			app.Input().Type("text").Name("add").Required(true).Attr("autocomplete", "off"),
		),
		app.Button().Type("submit").Text("Add"),
	)
}

func (v view) differences(id, title, none string, all []compare.Difference) app.UI {
	if len(all) == 0 {
		return card(id, title, none)
	}
	var rows []app.UI
	for _, d := range all {
		var mark app.UI
		if d.Work {
			mark = app.Span().Class("badge warn").Text("! other work")
		}
		row := []app.UI{app.Th().Attr("scope", "row").Body(app.Span().Text(d.Label), mark)}
		for _, value := range d.Values {
			if value == "" {
				row = append(row, app.Td().Class("absent").Text(absent))
			} else {
				row = append(row, app.Td().Text(value))
			}
		}
		rows = append(rows, app.Tr().Body(row...))
	}
	return card(id, title, "", app.Div().Class("words").Body(v.table("What", app.TBody().Body(rows...))))
}

func (v view) notes() app.UI {
	var items []app.UI
	for _, c := range v.Caveats {
		items = append(items, report.Caveat(c))
	}
	for _, note := range v.Notes {
		items = append(items, app.Li().Text(note))
	}
	if items == nil {
		return nil
	}
	return card("remarks", "Caveats and notes", "", app.Ul().Class("caveats").Body(items...))
}

func card(id, title, about string, content ...app.UI) app.UI {
	section := app.Section().Class("card compared")
	if id != "" {
		section = section.ID(id)
	}
	return section.Body(append([]app.UI{app.H2().Text(title), app.P().Class("about").Text(about)}, content...)...)
}
