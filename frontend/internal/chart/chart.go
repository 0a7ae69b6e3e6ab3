// Package chart plots tables as SVG.
//
// A chart fills any width without script: its labels are placed in percent and keep their size,
// and its marks lie in a nested square that is stretched.
package chart

import (
	"cmp"
	"slices"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// plot is what a kind of chart makes of the data.
type plot struct {
	x, y  scale
	marks []mark
	// many asks for thin lines, and for bars without gaps between their layers.
	many bool
	// captions name stretches of the x axis.
	captions []Stretch
	tags     []tag
}

// mark is a path of one of the classes line, dots, rings, rule, band and bars.
type mark struct {
	path
	class string
	style style
}

func (m mark) draw() app.UI { return m.element(m.class, m.style) }

func (p plot) draw() app.UI {
	group := svg("g")
	if p.many {
		group = group.Class("many")
	}
	return stretched(group.Body(app.Range(p.marks).Slice(func(i int) app.UI { return p.marks[i].draw() })))
}

// Draw plots the cases of t, with any tools beside its own download. It returns nil for a kind of chart that it does not know.
func Draw(t *shared.Table, c shared.Chart, tools ...app.UI) app.UI {
	if len(c.Y) == 0 {
		return nil
	}
	d := read(t, c)
	var p plot
	switch c.Kind {
	case shared.Lines, shared.Points:
		p = lines(d)
	case shared.StackedBars:
		p = stackedBars(d)
	default:
		return nil
	}
	return p.chart(t, d, tools...)
}

// chart puts the plot between its legend and its tools.
func (p plot) chart(t *shared.Table, d *data, tools ...app.UI) app.UI {
	c := d.Chart
	// A file has no card around it to say what was measured.
	title := strings.Join(slices.Compact(slices.DeleteFunc([]string{t.Group, t.Title, c.Title}, func(s string) bool { return s == "" })), ": ")
	filled := len(d.series) > 0
	content := []app.UI{yAxis(p.y, filled), xAxis(p.x, filled), p.draw(), probes(d, p.x)}
	if p.captions != nil {
		content = append(content, p.drawCaptions())
	}
	if p.tags != nil {
		content = append(content, p.drawTags())
	}
	if !filled {
		content = append(content, label(0.5, 0.5, "No values").Attr("text-anchor", "middle"))
	}
	return app.Div().Class("chart").Body(
		app.Div().Class("chart-head").Body(
			app.Span().Body(app.Strong().Text(c.Title), app.Span().Class("axis-title").Text(axisUnit(d.y))),
			legend(d),
		),
		readable(cmp.Or(c.Title, t.Title)).Class(crowding(p.x)).Body(
			svg("svg").Attr("role", "img").Body(append([]app.UI{svg("title").Text(cmp.Or(c.Title, t.Title))}, content...)...),
			readout(),
		),
		foot(axisTitle(d.x), &download{Title: title, SVG: func() string { return p.picture(title, d) }}, tools...),
	)
}

// readable returns the box of a plot whose values the arrow keys bring into its [readout]. web/page.js steps through the probes.
func readable(title string) app.HTMLDiv {
	return app.Div().Class("plot").TabIndex(0).Role("group").Aria("label", strings.TrimPrefix(title+": the arrow keys read the values", ": "))
}

func readout() app.UI { return app.P().Class("readout").Aria("live", "polite") }

func foot(axis string, file *download, tools ...app.UI) app.UI {
	return app.Div().Class("chart-foot").Body(
		app.Div().Class("axis-title x").Text(axis),
		app.Div().Class("tools").Body(slices.Concat(tools, []app.UI{file})...),
	)
}
