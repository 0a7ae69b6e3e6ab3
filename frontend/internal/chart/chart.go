// Package chart plots tables as SVG.
//
// A chart fills any width without script: its labels are placed in percent and keep their size,
// and its marks lie in a nested square that is stretched.
package chart

import (
	"cmp"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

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
	d := read(t, c)
	var p plot
	switch c.Kind {
	case shared.Lines:
		p = lines(d)
	case shared.StackedBars:
		p = stackedBars(d)
	default:
		return nil
	}
	filled := len(d.series) > 0
	content := []app.UI{yAxis(p.y, filled), xAxis(p.x, filled), stretched(p.marks...), probes(d, p.x)}
	if !filled {
		content = append(content, label(0.5, 0.5, "No values").Attr("text-anchor", "middle"))
	}
	return app.Div().Class("chart").Body(
		app.Div().Class("chart-head").Body(
			app.Span().Body(app.Strong().Text(c.Title), app.Span().Class("axis-title").Text(axisUnit(d.y))),
			legend(d),
		),
		app.Div().Class("plot").Body(svg("svg").Attr("role", "img").Body(
			append([]app.UI{svg("title").Text(cmp.Or(c.Title, t.Title))}, content...)...,
		)),
		app.Div().Class("axis-title x").Text(axisTitle(d.x)),
	)
}
