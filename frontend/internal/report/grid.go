package report

import (
	"net/url"
	"slices"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// blockRows is the most rows that a new case makes the browser render again.
const blockRows = 32

// shownOfID is enough of an ID to tell links apart.
const shownOfID = 6

// shownColumn is a column with its place in each case's values.
type shownColumn struct {
	shared.Column
	index int
	text  bool
	// median has a repeated score shown by its median, best and spread.
	median bool
}

// shownColumns leaves out the columns that are for exports, and those that no case has a value for.
func shownColumns(t *shared.Table) (shown []shownColumn) {
	for i, column := range t.Columns {
		c := shownColumn{Column: column, index: i}
		first := slices.IndexFunc(t.Cases, func(row shared.Case) bool { return !c.value(row).IsZero() })
		c.text = first >= 0 && !c.value(t.Cases[first]).IsNumber()
		if !c.Detail && (first >= 0 || len(t.Cases) == 0) {
			shown = append(shown, c)
		}
	}
	return shown
}

func (c shownColumn) value(row shared.Case) shared.Value {
	if c.index >= len(row.Values) {
		return shared.Value{}
	}
	return row.Values[c.index]
}

func (c shownColumn) head() app.HTMLTh {
	if c.text {
		return app.Th().Scope("col").Class("text")
	}
	return app.Th().Scope("col")
}

func (c shownColumn) title() []app.UI {
	return []app.UI{app.Span().Text(c.Label), app.Span().Class("unit").Text(c.Unit)}
}

func (c shownColumn) cell(row shared.Case) app.UI {
	v, cell := c.value(row), app.Td()
	switch {
	case c.Better != "" && row.Verdict == shared.Failed:
		return cell.Class("failed").Text("failed")
	case c.Runs && !v.IsZero():
		return cell.Class("text").Body(app.A().Href("/runs/%s", url.PathEscape(v.String())).Text(shared.Shorten(v.String(), shownOfID)))
	case c.median && row.Repeats[c.Key] != nil:
		return medianCell(row.Repeats[c.Key])
	case c.Better != "":
		cell = cell.Class("strong")
	case c.text:
		cell = cell.Class("text")
	}
	if c.Unit == "%" && v.IsNumber() {
		return cell.Text(strconv.FormatFloat(v.Float(), 'f', 2, 64))
	}
	return cell.Text(format(v))
}

// grid shows cases, under a header that stays in view.
func grid(columns []shownColumn, cases []shared.Case, header func(shownColumn) app.UI) app.UI {
	checked := slices.ContainsFunc(cases, func(c shared.Case) bool { return c.Verdict != "" })
	var head []app.UI
	for _, column := range columns {
		head = append(head, header(column))
	}
	if checked {
		head = append(head, app.Th().Scope("col").Text("Check"))
	}
	if len(cases) == 0 {
		cases = []shared.Case{{}}
	}
	parts := []app.UI{app.THead().Body(app.Tr().Body(head...))}
	for rows := range slices.Chunk(cases, blockRows) {
		parts = append(parts, &block{Columns: columns, Cases: rows, Checked: checked})
	}
	return app.Div().Class("scroll").TabIndex(0).Body(app.Table().Class("cases").Body(parts...))
}

// block is a component so that the rows above a new one are left alone.
type block struct {
	app.Compo
	Columns []shownColumn
	Cases   []shared.Case
	Checked bool
}

func (b *block) Render() app.UI {
	return app.TBody().Body(app.Range(b.Cases).Slice(func(i int) app.UI {
		var cells []app.UI
		for _, column := range b.Columns {
			cells = append(cells, column.cell(b.Cases[i]))
		}
		if b.Checked {
			cells = append(cells, app.Td().Body(verdictBadge(b.Cases[i].Verdict)))
		}
		return app.Tr().Body(cells...)
	}))
}
