// Package report shows the figures and tables of a result. It knows no benchmark: they are all data.
package report

import (
	"math"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// absent stands for a value that is not known.
const absent = "–"

// format keeps every digit of a count, and four of a measurement.
func format(v shared.Value) string {
	switch x := v.Float(); {
	case v.IsZero():
		return absent
	case !v.IsNumber():
		return v.String()
	case x == math.Trunc(x) && math.Abs(x) < 1<<53:
		return strconv.FormatFloat(x, 'f', 0, 64)
	default:
		return shared.Round(x)
	}
}

// Quantity shows the value of a figure with its unit. A failed figure has no number.
func Quantity(f shared.Figure) app.UI {
	number, unit, class := format(f.Value), f.Unit, ""
	switch {
	case f.Verdict == shared.Failed:
		number, unit = f.Score()
		class = "failed"
	case f.Value.IsZero():
		unit, class = "", "absent"
	case f.Better != "":
		number, unit = f.Score()
	}
	return app.Span().Class("quantity", class).Body(app.Span().Class("number").Text(number), app.Span().Class("unit").Text(unit))
}

// spread says how far the ranks lie apart, or nothing if there is no such score.
func spread(f shared.Figure) string {
	low, high, ranks := math.Inf(1), math.Inf(-1), 0
	for _, v := range f.PerRank {
		if x := v.Float(); !math.IsNaN(x) {
			low, high, ranks = min(low, x), max(high, x), ranks+1
		}
	}
	if ranks < 2 || low == high || f.Verdict == shared.Failed {
		return ""
	}
	return "Ranks: " + shared.Round(low) + " to " + shared.Round(high) + " " + f.Unit
}
