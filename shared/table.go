package shared

import "slices"

// Table holds the cases of a section: a sweep, repeats, or samples over time.
type Table struct {
	Key     string   `json:"key"`
	Title   string   `json:"title"`
	About   string   `json:"about"`
	Group   string   `json:"group"`
	Columns []Column `json:"columns"`
	Cases   []Case   `json:"cases,omitempty"`
	Charts  []Chart  `json:"charts,omitempty"`
	// Detail marks a table whose rows pages show only on request.
	Detail bool `json:"detail,omitempty"`
}

// Column describes one value of every case.
type Column struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	Unit  string `json:"unit,omitempty"`
	// Better is set on scores, which a failed case does not show.
	Better Direction `json:"better,omitempty"`
	// Detail marks a column that only the exports and text layouts have.
	Detail bool `json:"detail,omitempty"`
	// Varies marks a count or a text that comes before the scores, but may differ between repeats of a case.
	Varies bool `json:"varies,omitempty"`
	// Runs marks a column of the IDs of runs, which pages link to.
	Runs bool `json:"runs,omitempty"`
}

// IsScore reports whether the column holds scores.
func (c Column) IsScore() bool { return c.Better != "" }

// Case is one row of a table, with a value for each column.
type Case struct {
	Values  []Value `json:"values"`
	Verdict Verdict `json:"verdict,omitempty"`
	// Repeats sums up each score of a repeated case that did not fail, by column key.
	// Values are those of one repeat, the same for the whole section, and so need not be the medians.
	Repeats map[string]*Repeats `json:"repeats,omitempty"`
}

// Naming returns the columns that say which case a row is: the counts and texts before the first score.
func (t *Table) Naming() (columns []Column) {
	for _, column := range t.Columns {
		if column.IsScore() {
			break
		}
		measured := slices.ContainsFunc(t.Cases, func(c Case) bool { return t.Value(c, column.Key).kind == fractional })
		if !measured && !column.Varies {
			columns = append(columns, column)
		}
	}
	return columns
}

// Value returns the value of c in the column with the given key, which is absent if there is none.
func (t *Table) Value(c Case, key string) Value {
	for i, column := range t.Columns {
		if column.Key == key && i < len(c.Values) {
			return c.Values[i]
		}
	}
	return Value{}
}

// Median is [Table.Value] as readers are shown it: a repeated score gives its median.
func (t *Table) Median(c Case, key string) Value {
	if r := c.Repeats[key]; r != nil {
		return r.Median
	}
	return t.Value(c, key)
}

// Has reports whether the table has a column with the given key.
func (t *Table) Has(key string) bool {
	return slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Key == key })
}

// WithoutEmptyColumns returns a copy that lacks the columns in which no case has a value. Each case must have a place for every column.
func (t Table) WithoutEmptyColumns() Table {
	kept := t
	kept.Columns, kept.Cases = nil, slices.Clone(t.Cases)
	for i := range kept.Cases {
		kept.Cases[i].Values = nil
	}
	for at, column := range t.Columns {
		if slices.ContainsFunc(t.Cases, func(c Case) bool { return !c.Values[at].IsZero() }) {
			kept.Columns = append(kept.Columns, column)
			for i, c := range t.Cases {
				kept.Cases[i].Values = append(kept.Cases[i].Values, c.Values[at])
			}
		}
	}
	return kept
}

// ChartKind says how a chart draws its series.
type ChartKind string

// The kinds of chart.
const (
	Lines       ChartKind = "lines"
	StackedBars ChartKind = "stacked-bars"
	// Points is like Lines, but joins nothing.
	Points ChartKind = "points"
)

// Chart says how to plot a table. X and Y are column keys; each Y is a series.
type Chart struct {
	Kind ChartKind `json:"kind"`
	X    string    `json:"x"`
	Y    []string  `json:"y"`
	// Title tells the charts of one table apart.
	Title string `json:"title,omitempty"`
	// The rest is for lines. A logarithmic axis leaves out what is not positive.
	LogX bool `json:"logX,omitempty"`
	LogY bool `json:"logY,omitempty"`
	// Split names the columns whose every combination of values gets lines of its own.
	Split []string `json:"split,omitempty"`
	// Low and High name the columns between which a band is drawn, behind the first of Y.
	Low  string `json:"low,omitempty"`
	High string `json:"high,omitempty"`
	// Names is the column whose texts stand beside the points of the first of Y.
	Names string `json:"names,omitempty"`
	// Ringed is the column that is absent unless a point is to be read with care. The legend shows its text.
	Ringed  string   `json:"ringed,omitempty"`
	Guides  []Guide  `json:"guides,omitempty"`
	Markers []Marker `json:"markers,omitempty"`
}

// Guide is a line that no row of the table holds, such as a bound or a fit.
type Guide struct {
	Label string `json:"label"`
	// Points are pairs of finite x and y.
	Points [][2]float64 `json:"points"`
	// Dashed marks a line that was not measured.
	Dashed bool `json:"dashed,omitempty"`
}

// Marker is a named place on the x axis.
type Marker struct {
	Label string  `json:"label"`
	X     float64 `json:"x"`
}
