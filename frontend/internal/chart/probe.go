package chart

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// mostProbes keeps a long series from adding strips that are too thin to point at.
const mostProbes = 160

// reading is the values of all series at one x.
type reading struct {
	x    float64
	text string
}

// probes covers the plot with a strip for each x, whose title the browser shows on hover.
// That needs no script, and far fewer elements than one for each point.
func probes(d *data, x scale) app.UI {
	all := readings(d)
	strips := make([]app.UI, len(all))
	for i, r := range all {
		left, right := 0.0, 1.0
		if i > 0 {
			left = (x.share(all[i-1].x) + x.share(r.x)) / 2
		}
		if i+1 < len(all) {
			right = (x.share(r.x) + x.share(all[i+1].x)) / 2
		}
		strips[i] = svg("rect").Attr("x", percent(left)).Attr("width", percent(right-left)).Attr("height", "100%").Body(svg("title").Text(r.text))
	}
	return svg("g").Class("probes").Body(strips...)
}

// readings returns the values at each x, from left to right.
func readings(d *data) (all []reading) {
	type value struct {
		name string
		point
	}
	values := map[float64][]value{}
	for _, s := range d.series {
		for _, p := range s.points {
			if p.shows() {
				values[p.x] = append(values[p.x], value{s.name, p})
			}
		}
	}
	xs := slices.Sorted(maps.Keys(values))
	for i := 0; i < len(xs); i += 1 + (len(xs)-1)/mostProbes {
		here, lines := values[xs[i]], []string{d.x.Label + ": " + d.place(xs[i])}
		for _, v := range here[:min(len(here), mostListed)] {
			line := v.name + ": " + exact(v.y, d.y.Unit)
			if v.spreads() {
				line += " (" + exact(v.low, "") + " to " + exact(v.high, "") + ")"
			}
			lines = append(lines, line)
		}
		if len(here) > mostListed {
			lines = append(lines, "and "+strconv.Itoa(len(here)-mostListed)+" more")
		}
		all = append(all, reading{xs[i], strings.Join(lines, "\n")})
	}
	return all
}

func (d *data) place(x float64) string {
	if d.names != nil {
		return d.names[int(x)]
	}
	return exact(x, d.x.Unit)
}

// exact keeps every digit of a count, and as many of a measurement as a table shows.
func exact(v float64, unit string) string {
	number := shared.Round(v)
	if v == math.Trunc(v) {
		number = strconv.FormatFloat(v, 'f', 0, 64)
	}
	if unit == byteUnit && v >= 1024 {
		unit += " (" + shared.Bytes(int(v)) + ")"
	}
	return strings.TrimSpace(number + " " + unit)
}
