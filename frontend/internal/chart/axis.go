package chart

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// yAxis draws a grid line at each tick. An empty chart has no labels, as its scale means nothing.
func yAxis(s scale, labelled bool) app.UI {
	var parts []app.UI
	for _, t := range s.ticks() {
		height := s.share(t.value)
		parts = append(parts, svg("line").Attr("x2", "100%").Attr("y1", percent(1-height)).Attr("y2", percent(1-height)))
		if labelled {
			parts = append(parts, label(0, height, t.label).Attr("dx", "-0.6em").Attr("dy", "0.35em"))
		}
	}
	return svg("g").Class("axis").Attr("text-anchor", "end").Body(parts...)
}

func xAxis(s scale, labelled bool) app.UI {
	var parts []app.UI
	if labelled {
		for _, t := range s.ticks() {
			parts = append(parts, label(s.share(t.value), 0, t.label).Attr("dy", "1.5em"))
		}
	}
	return svg("g").Class("axis x").Attr("text-anchor", "middle").Body(parts...)
}

func axisTitle(c shared.Column) string {
	if axisUnit(c) == "" {
		return c.Label
	}
	return c.Label + " (" + c.Unit + ")"
}

// axisUnit is empty for bytes, whose ticks carry their own units.
func axisUnit(c shared.Column) string {
	if c.Unit == byteUnit {
		return ""
	}
	return c.Unit
}
