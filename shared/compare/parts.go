package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// part is the rows of one run's table that make one line of its chart, such as those of one transport and process count.
type part struct {
	name string
	// Each of the points has one cell.
	points []Point
}

// hplCase holds the columns that name a case of HPL.
var hplCase = []string{"code", "n", "nb", "p", "q"}

// chartsOf returns what is compared of a table. HPL's cases have no chart, so they get one without an X.
func chartsOf(t *shared.Table) (charts []shared.Chart) {
	if t.Key == "cases" && len(t.Cases) > 1 {
		return []shared.Chart{{Y: []string{"gflops"}}}
	}
	for _, c := range t.Charts[:min(len(t.Charts), mostCharts)] {
		if slices.Contains(c.Y, "avg") {
			c.Y = []string{"avg"}
		}
		// The pairs of two runs have nothing to do with each other.
		if c.Kind == shared.Lines && c.X != "" && len(c.Y) > 0 && !slices.Contains(c.Split, "pair") {
			charts = append(charts, c)
		}
	}
	return charts
}

// column returns a column, and a function that reads it from a case.
func column(t *shared.Table, key string) (shared.Column, func(shared.Case) shared.Value) {
	i := slices.IndexFunc(t.Columns, func(c shared.Column) bool { return c.Key == key })
	if i < 0 {
		return shared.Column{}, func(shared.Case) shared.Value { return shared.Value{} }
	}
	c := t.Columns[i]
	return shared.Column{Key: clean(c.Key), Label: clean(c.Label), Unit: clean(c.Unit), Better: c.Better}, func(row shared.Case) (v shared.Value) {
		if i < len(row.Values) {
			v = row.Values[i]
		}
		return v
	}
}

// read splits the run's values of a chart into parts. It returns none if the chart shows no score.
func (s *side) read(t *shared.Table, chart shared.Chart) (sweep Sweep, parts []*part) {
	x, xOf := column(t, chart.X)
	y, yOf := column(t, chart.Y[0])
	if !y.Better.Known() {
		return sweep, nil
	}
	if chart.X == "" {
		x, xOf = shared.Column{Key: "case", Label: "Case"}, hplCaseOf(t)
	}
	partOf, byName := s.partOf(t, chart), map[string]*part{}
	for _, c := range t.Cases {
		value, repeats := yOf(c), c.Repeats[y.Key]
		if repeats != nil {
			value = repeats.Median
		}
		at, cell := xOf(c), newCell(value, repeats, c.Verdict == shared.Failed)
		if chart.X != "" && !(at.Float() >= 0 && at.Float() < 1<<53) || !cell.known() {
			continue
		}
		if at.Float() == float64(at.Int()) { // so that 8 and 8.0 are one point
			at = shared.Int(at.Int())
		}
		name := partOf(c)
		if byName[name] == nil {
			byName[name] = &part{name: name}
			parts = append(parts, byName[name])
		}
		byName[name].points = append(byName[name].points, Point{at, []Cell{cell}})
	}
	x.Better = ""
	return Sweep{X: x, Y: y, Curve: chart.X != "", LogX: chart.LogX, LogY: chart.LogY}, parts
}

func hplCaseOf(t *shared.Table) func(shared.Case) shared.Value {
	var readers []func(shared.Case) shared.Value
	for _, key := range hplCase {
		_, read := column(t, key)
		readers = append(readers, read)
	}
	return func(c shared.Case) shared.Value {
		var values []any
		for _, read := range readers {
			values = append(values, read(c))
		}
		return shared.Text(clean(fmt.Sprintf("%s, N %s, NB %s, %s x %s", values...)))
	}
}

// subjects returns the columns by which a chart's lines are of different things, such as calls or algorithms,
// and not of one thing under different settings.
func subjects(chart shared.Chart) []string {
	return slices.DeleteFunc(slices.Clone(chart.Split[:min(len(chart.Split), mostSplits)]), func(key string) bool {
		return slices.Contains([]string{"transport", "processes", "group", "datatype", "mode", "pass"}, key)
	})
}

// partOf returns a function that names the part that a case belongs to.
func (s *side) partOf(t *shared.Table, chart shared.Chart) func(shared.Case) string {
	var others []func(shared.Case) shared.Value
	for _, key := range append([]string{"datatype"}, subjects(chart)...) {
		_, read := column(t, key)
		others = append(others, read)
	}
	x := chart.X
	_, transport := column(t, "transport")
	_, processes := column(t, "processes")
	_, group := column(t, "group")
	return func(c shared.Case) string {
		var traits []string
		if name := s.matchedTransport(transport(c).String()); name != "" && x != "" {
			traits = append(traits, name)
		}
		if n := processes(c); n.Float() == 1 && x != "processes" {
			traits = append(traits, "1 process")
		} else if n.IsNumber() && x != "processes" {
			traits = append(traits, n.String()+" processes")
		}
		if n := group(c); n.IsNumber() {
			traits = append(traits, "group "+n.String())
		}
		for _, read := range others {
			if name := read(c).String(); name != "" {
				traits = append(traits, name)
			}
		}
		return clean(strings.Join(traits, ", "))
	}
}

// These bound how often a table is read.
const mostCharts, mostSplits = 4, 8
