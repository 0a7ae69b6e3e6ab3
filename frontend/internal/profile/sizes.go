package profile

import (
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

// sizeView is a way to show how calls spread over buffer sizes.
type sizeView int

const (
	cumulativeShare sizeView = iota
	cumulativeValue
	valuePerSize
)

var sizeViews = []string{cumulativeShare: "Cumulative %", cumulativeValue: "Cumulative values", valuePerSize: "Values per size"}

// distributions returns the charts of buffer sizes: by time, and by count.
func (s *summary) distributions(view sizeView) []shared.Table {
	return []shared.Table{
		s.distribution(view, "By time", "s", func(c *shared.Calls) float64 { return c.Total }),
		s.distribution(view, "By count", "calls", func(c *shared.Calls) float64 { return float64(c.Count) }),
	}
}

// distribution has a row for each size and a column for each call. Size 0 counts towards
// the cumulative values, though the log axis has no place for it.
func (s *summary) distribution(view sizeView, title, unit string, weigh func(*shared.Calls) float64) shared.Table {
	var sizes []int
	weights := map[callKind]float64{}
	for i := range s.events {
		e := &s.events[i]
		sizes, weights[callKind{e.Name, e.Bucket}] = append(sizes, e.Bucket), weigh(e)
	}
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	if view == cumulativeShare {
		unit = "%"
	}
	t := shared.Table{Columns: []shared.Column{{Key: "size", Label: "Buffer size", Unit: "B"}}}
	for _, size := range sizes {
		t.Cases = append(t.Cases, row(shared.Int(size)))
	}
	c := shared.Chart{Kind: shared.Lines, Title: title, X: "size", LogX: true, LogY: view == valuePerSize}
	for i := range s.calls {
		call := &s.calls[i]
		t.Columns, c.Y = append(t.Columns, shared.Column{Key: call.Name, Label: call.Name, Unit: unit}), append(c.Y, call.Name)
		sum, begun := 0.0, false
		for n, size := range sizes {
			weight, occurs := weights[callKind{call.Name, size}]
			sum, begun = sum+weight, begun || occurs && size > 0
			var v shared.Value
			switch {
			case view == valuePerSize && occurs:
				v = shared.Real(weight)
			case view == cumulativeValue && begun:
				v = shared.Real(sum)
			case view == cumulativeShare && begun:
				v = shared.Real(percent(sum, weigh(call)))
			}
			t.Cases[n].Values = append(t.Cases[n].Values, v)
		}
	}
	t.Charts = []shared.Chart{c}
	return t
}
