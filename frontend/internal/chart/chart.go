// Package chart plots tables as SVG.
//
// A chart fills any width without script: its labels are placed in percent and keep their size,
// and its marks lie in a nested square that is stretched.
package chart

import (
	"math"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// series is one column of a table, with NaN where a case has nothing to plot.
type series struct {
	shared.Column
	values []float64
}

// plot is what a kind of chart makes of the data.
type plot struct {
	x, y  scale
	marks []app.UI
}

// Draw plots the cases of t. It returns nil for a kind of chart that it does not know.
func Draw(t *shared.Table, c shared.Chart) app.UI {
	if len(c.Y) == 0 {
		return nil
	}
	x, ys := column(t, c.X), make([]series, len(c.Y))
	for i, key := range c.Y {
		ys[i] = column(t, key)
	}
	var p plot
	switch c.Kind {
	case shared.Lines:
		p = lines(x, ys)
	case shared.StackedBars:
		p = stackedBars(names(t, c.X), ys)
	default:
		return nil
	}
	content := []app.UI{
		svg("title").Text(t.Title),
		yAxis(p.y, len(t.Cases) > 0),
		xAxis(p.x, len(t.Cases) > 0),
		stretched(p.marks...),
	}
	if len(t.Cases) == 0 {
		content = append(content, label(0.5, 0.5, "No values").Attr("text-anchor", "middle"))
	}
	return app.Div().Class("chart").Body(
		app.Div().Class("chart-head").Body(app.Span().Class("axis-title").Text(ys[0].Unit), legend(c.Kind, ys)),
		app.Div().Class("plot").Body(svg("svg").Attr("role", "img").Body(content...)),
		app.Div().Class("axis-title x").Text(axisTitle(x.Column)),
	)
}

func column(t *shared.Table, key string) series {
	s := series{values: make([]float64, len(t.Cases))}
	if i := slices.IndexFunc(t.Columns, func(c shared.Column) bool { return c.Key == key }); i >= 0 {
		s.Column = t.Columns[i]
	}
	for i, c := range t.Cases {
		s.values[i] = t.Value(c, key).Float()
		if s.Better != "" && c.Verdict == shared.Failed {
			s.values[i] = math.NaN()
		}
	}
	return s
}

func names(t *shared.Table, key string) []string {
	names := make([]string, len(t.Cases))
	for i, c := range t.Cases {
		names[i] = t.Value(c, key).Digits(4)
	}
	return names
}
