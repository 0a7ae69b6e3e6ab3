package chart

import (
	"math"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// data is what a chart shows of a table.
type data struct {
	shared.Chart
	// x and y give the axes their labels and units.
	x, y shared.Column
	// names is set if x is no number. A point's x is then an index into it.
	names  []string
	series []series
	// band says what lies between the points' low and high, if anything does.
	band string
	// keys explain the marks that belong to no series.
	keys []entry
	// ringed says why some points have a ring, if any have.
	ringed string
}

// series is one line, or one layer of the bars.
type series struct {
	// traits tell the series from the others: the values that it was split by, and its column.
	traits []string
	name   string
	style  style
	points []point
	// notes has an entry for each point, in a chart that names or rings any.
	notes []note
}

// point holds NaN where a case has nothing to plot.
type point struct{ x, y, low, high float64 }

// read picks a chart's series from a table, and leaves out those that have nothing to plot.
// A chart that declares no band gets one around each repeated score.
func read(t *shared.Table, c shared.Chart) *data {
	d := &data{Chart: c, x: column(t, c.X), y: column(t, c.Y[0])}
	xs, lows, highs := d.positions(t), numbers(t, c.Low, c.LogY), numbers(t, c.High, c.LogY)
	parts, declared := split(t, c.Split), column(t, c.Low).Label+" to "+column(t, c.High).Label
	for n, key := range c.Y {
		ys, title := numbers(t, key, c.LogY), column(t, key).Label
		for _, part := range parts {
			s := series{traits: slices.Clone(part.traits)}
			if len(c.Y) > 1 || len(s.traits) == 0 {
				s.traits = append(s.traits, title)
			}
			s.name = strings.Join(s.traits, ", ")
			for _, i := range part.rows {
				p := point{xs[i], ys[i], math.NaN(), math.NaN()}
				band := declared
				if r := t.Cases[i].Repeats[key]; r != nil && c.Low == "" {
					if low, high := r.Range(); low > 0 || !c.LogY {
						p.low, p.high, band = low, high, "Worst to best repeat"
					}
				} else if n == 0 {
					p.low, p.high = lows[i], highs[i]
				}
				if p.spreads() {
					d.band = band
				}
				if s.points = append(s.points, p); c.Names != "" || c.Ringed != "" {
					s.notes = append(s.notes, d.noteOn(t, t.Cases[i], p, n == 0))
				}
			}
			d.series = append(d.series, s)
		}
	}
	assignStyles(d.series) // first, so that a column has one colour in every chart that lists it
	d.series = slices.DeleteFunc(d.series, func(s series) bool { return !slices.ContainsFunc(s.points, point.shows) })
	return d
}

func (p point) shows() bool { return finite(p.x) && finite(p.y) }

func (p point) spreads() bool { return p.shows() && finite(p.low) && finite(p.high) }

// positions returns the x of each case.
func (d *data) positions(t *shared.Table) []float64 {
	isText := func(c shared.Case) bool { v := t.Value(c, d.X); return !v.IsNumber() && !v.IsZero() }
	if d.Kind != shared.StackedBars && !slices.ContainsFunc(t.Cases, isText) {
		return numbers(t, d.X, d.LogX)
	}
	xs, slotOf := make([]float64, len(t.Cases)), map[string]int{}
	for i, c := range t.Cases {
		name := t.Value(c, d.X).Digits(4)
		if _, known := slotOf[name]; !known || d.Kind == shared.StackedBars {
			slotOf[name], d.names = len(d.names), append(d.names, name)
		}
		xs[i] = float64(slotOf[name])
	}
	return xs
}

func column(t *shared.Table, key string) (c shared.Column) {
	if i := slices.IndexFunc(t.Columns, func(c shared.Column) bool { return c.Key == key }); i >= 0 {
		c = t.Columns[i]
	}
	return c
}

// numbers returns a column's values, without the scores of failed cases and what a log axis cannot show.
// A repeated score gives its median.
func numbers(t *shared.Table, key string, log bool) []float64 {
	values, score := make([]float64, len(t.Cases)), column(t, key).Better != ""
	for i, c := range t.Cases {
		values[i] = t.Median(c, key).Float()
		if score && c.Verdict == shared.Failed || log && values[i] <= 0 {
			values[i] = math.NaN()
		}
	}
	return values
}
