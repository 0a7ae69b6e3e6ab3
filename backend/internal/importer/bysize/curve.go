package bysize

import (
	"maps"
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

// Curve holds a time or a rate for each message size.
type Curve map[int]float64

// NewCurve takes a column from the cases that keep accepts. Where a size has several, as groups
// that run at once do, the worst counts. A table without sizes has one point.
func NewCurve(t *shared.Table, key string, keep func(shared.Case) bool) Curve {
	curve, at := Curve{}, slices.IndexFunc(t.Columns, func(c shared.Column) bool { return c.Key == key })
	for _, c := range t.Cases {
		if v := t.Value(c, key); Finite(v) && keep(c) {
			size, x := t.Value(c, "bytes").Int(), v.Float()
			if known, ok := curve[size]; !ok || x > known == (t.Columns[at].Better == shared.Lower) {
				curve[size] = x
			}
		}
	}
	return curve
}

// First returns the value at the smallest size.
func (c Curve) First() shared.Value {
	if len(c) == 0 {
		return shared.Value{}
	}
	return shared.Real(c[slices.Min(slices.Collect(maps.Keys(c)))])
}

// Peak returns the highest rate, and the smallest size that reaches half of it. Both are absent unless it is above 0.
func (c Curve) Peak() (peak, halfSize shared.Value) {
	highest := 0.0
	for _, rate := range c {
		highest = max(highest, rate)
	}
	for _, size := range slices.Sorted(maps.Keys(c)) {
		if highest > 0 && c[size] >= highest/2 {
			return shared.Real(highest), shared.Int(size)
		}
	}
	return peak, halfSize
}
