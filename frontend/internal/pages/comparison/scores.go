package comparison

import (
	"cmp"
	"slices"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared/compare"
)

// absent stands for a value that is not known.
const absent = "–"

// marks gives each outcome a sign beside its word, so that nothing rests on its colour.
var marks = map[compare.Outcome]struct{ sign, tone string }{
	compare.Better: {"▲", "good"}, compare.Worse: {"▼", "bad"}, compare.Same: {"=", ""}, compare.WithinSpread: {"≈", ""},
}

var views = []struct {
	compare.View
	label, about string
}{
	{compare.Measured, "As measured", ""},
	{compare.Total, "Totals", " Scores of each rank are summed over the ranks. Latencies and the scores of one rank or pair have no total."},
	{compare.PerCore, "Per core", " Each total is divided by the cores that worked on it. Latencies and the scores of pairs have no such value."},
}

// fewScores is the number that is read as quickly without the headlines ahead of them.
const fewScores = 12

func (v view) scores() app.UI {
	var all []*compare.Score
	for _, g := range v.Groups {
		all = append(all, g.Scores...)
	}
	if len(all) == 0 {
		return nil
	}
	about, chosen := "A ratio above 1 is better than the baseline, also where lower values are better.", compare.Measured
	var choices []app.UI
	for _, option := range views {
		if !slices.ContainsFunc(all, func(s *compare.Score) bool { return s.Cells(option.View) != nil }) {
			continue
		}
		q := v.query
		q.View = option.View
		choice := link(q, option.label)
		if option.View == cmp.Or(v.query.View, compare.Measured) {
			choice, about, chosen = choice.Aria("current", "true"), about+option.about, option.View
		}
		choices = append(choices, choice)
	}
	if len(choices) < 2 {
		choices = nil
	}
	var bodies []app.UI
	for _, g := range v.Groups {
		bodies = append(bodies, v.scoreRows(g.Title, g.Scores, chosen))
	}
	content := v.table("Score", bodies...)
	headlines := slices.DeleteFunc(slices.Clone(all), func(s *compare.Score) bool { return !s.Headline || s.Cells(chosen) == nil })
	if len(all) > fewScores && len(headlines) > 0 {
		content = app.Div().Body(v.table("Headline", v.scoreRows("", headlines, chosen)), more("All scores", content))
	}
	return card("scores", "Scores", about, app.Nav().Class("index").Aria("label", "Values").Body(choices...), content)
}

func more(summary string, content app.UI) app.UI {
	return app.Details().Class("more").Body(app.Summary().Text(summary), content)
}

func (v view) scoreRows(title string, scores []*compare.Score, chosen compare.View) app.UI {
	var rows []app.UI
	for _, s := range scores {
		if s.Cells(chosen) == nil {
			continue
		}
		about := string(s.Better) + " is better"
		if s.Scope != "" {
			about = map[compare.View]string{compare.Measured: string(s.Scope), compare.Total: "total", compare.PerCore: "per core"}[chosen] + " · " + about
		}
		rows = append(rows, row([]app.UI{app.Span().Text(s.Label), app.Small().Text(about)}, s.Cells(chosen), s.Unit))
	}
	if rows != nil && title != "" {
		rows = slices.Insert(rows, 0, app.UI(app.Tr().Class("heading").Body(app.Th().ColSpan(1+len(v.Runs)).Text(title))))
	}
	return app.TBody().Body(rows...)
}

// table has a column for each run.
func (v view) table(corner string, bodies ...app.UI) app.UI {
	heads := []app.UI{app.Th().Text(corner)}
	for i, r := range v.Runs {
		if i == v.Baseline {
			r.Letter += " · baseline"
		}
		heads = append(heads, app.Th().Attr("scope", "col").Body(app.Span().Text(r.Letter), app.Small().Text(r.Title)))
	}
	return app.Div().Class("across").TabIndex(0).Body(app.Table().Class("versus").Body(append([]app.UI{app.THead().Body(app.Tr().Body(heads...))}, bodies...)...))
}

func row(name []app.UI, cells []compare.Cell, unit string) app.UI {
	content := []app.UI{app.Th().Attr("scope", "row").Body(name...)}
	for _, c := range cells {
		content = append(content, cell(c, unit))
	}
	return app.Tr().Body(content...)
}

func cell(c compare.Cell, unit string) app.UI {
	number, unit := c.Quantity(unit)
	switch {
	case c.Failed:
		return app.Td().Class("failed").Text("✕ failed")
	case c.Value.IsZero():
		return app.Td().Class("absent").Text(absent)
	}
	content := []app.UI{app.Span().Class("quantity").Body(app.Span().Class("number").Text(number), app.Span().Class("unit").Text(unit))}
	if c.Ratio > 0 {
		mark := marks[c.Outcome]
		content = append(content, app.Span().Class("badge ratio", mark.tone).Text(mark.sign+" "+c.Verdict()))
	}
	remarks := c.Caveats
	if c.Repeats != nil {
		remarks = append([]string{"spread " + c.Repeats.Percent()}, remarks...)
	}
	if remarks != nil {
		content = append(content, app.Small().Text(strings.Join(remarks, " · ")))
	}
	return app.Td().Body(content...)
}
