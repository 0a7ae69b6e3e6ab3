package ipmsums

import (
	"iter"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

const spreadsKey, callsKey, eventsKey, regionsKey = "spreads", "calls", "events", "regions"

var units = map[string]string{Wall: "s", User: "s", System: "s", MPI: "s", Comm: "%", Memory: "GiB", GFlops: "GFlop/s"}

// key returns that of one of the scope's tables.
func (s *Scope) key(table string) string {
	if s.Label == "" {
		return table
	}
	return table + ":" + s.Label
}

func row(values ...shared.Value) shared.Case { return shared.Case{Values: values} }

func (s *Scope) spreadTable(group string) shared.Table {
	t := shared.Table{
		Key: s.key(spreadsKey), Title: "Over the ranks", Group: group, About: "The sum of the ranks' values, their mean, the lowest and the highest.",
		Columns: []shared.Column{
			{Key: "name", Label: "Quantity"}, {Key: "unit", Label: "Unit"},
			{Key: "total", Label: "Total"}, {Key: "mean", Label: "Average"}, {Key: "min", Label: "Min"}, {Key: "max", Label: "Max"},
		},
	}
	for _, r := range s.Spreads {
		t.Cases = append(t.Cases, row(shared.Text(r.Name), shared.Text(units[r.Name]), r.Total, r.Mean, r.Min, r.Max))
	}
	return t.WithoutEmptyColumns()
}

var callColumns = []shared.Column{
	{Key: "call", Label: "Call"}, {Key: "size", Label: "Buffer size", Unit: "B"},
	{Key: "time", Label: "Total time", Unit: "s", Better: shared.Lower}, {Key: "count", Label: "Calls"},
	{Key: "min", Label: "Min time", Unit: "s"}, {Key: "max", Label: "Max time", Unit: "s"},
	{Key: "mpi", Label: "MPI", Unit: "%"}, {Key: "wall", Label: "Wall", Unit: "%"},
	{Key: "short", Label: "Call", Detail: true}, // without MPI_, to fit under a bar
}

func withCalls(t shared.Table, calls []Call) shared.Table {
	t.Columns = callColumns
	for _, c := range calls {
		t.Cases = append(t.Cases, row(shared.Text(c.Name), c.Size, c.Time, c.Count, c.Min, c.Max, c.OfMPI, c.OfWall, shared.Text(strings.TrimPrefix(c.Name, "MPI_"))))
	}
	return t.WithoutEmptyColumns()
}

func (s *Scope) callTable(group string) shared.Table {
	return withCalls(shared.Table{
		Key: s.key(callsKey), Title: "Time by call", Group: group, About: "A row for each call that the text lists.",
		Charts: []shared.Chart{{Kind: shared.StackedBars, X: "short", Y: []string{"time"}}},
	}, s.Calls)
}

func (s *Scope) eventTable(group string) shared.Table {
	by := func(title, y string) shared.Chart {
		return shared.Chart{Kind: shared.Lines, Title: title, X: "size", Y: []string{y}, Split: []string{"call"}, LogX: true, LogY: true}
	}
	return withCalls(shared.Table{
		Key: s.key(eventsKey), Title: "Communication Event Statistics", Group: group,
		About:  "A row for each call and buffer size. Min and Max are the times of single calls. The charts have no place for size 0.",
		Charts: []shared.Chart{by("By time", "time"), by("By count", "count")},
	}, s.Events)
}

func (s *Sums) regionTable() shared.Table {
	t := shared.Table{
		Key: regionsKey, Title: "Time by region", Group: regionsGroup, About: "Means over the ranks.",
		Columns: []shared.Column{
			{Key: "region", Label: "Region"}, {Key: "wall", Label: "Wall", Unit: "s", Better: shared.Lower},
			{Key: "mpi", Label: "MPI", Unit: "s", Better: shared.Lower}, {Key: "tasks", Label: "Tasks"},
		},
		Charts: []shared.Chart{{Kind: shared.StackedBars, X: "region", Y: []string{"wall"}}},
	}
	for _, r := range s.Regions {
		t.Cases = append(t.Cases, row(shared.Text(r.Label), r.Spread(Wall).Mean, r.Spread(MPI).Mean, r.Ranks))
	}
	return t.WithoutEmptyColumns()
}

// take yields the rows of a table as values by column key. It removes the table, so that none is read twice.
func take(tables map[string]*shared.Table, key string) iter.Seq[func(column string) shared.Value] {
	t := tables[key]
	delete(tables, key)
	return func(yield func(func(string) shared.Value) bool) {
		for i := 0; t != nil && i < len(t.Cases); i++ {
			if !yield(func(column string) shared.Value { return t.Value(t.Cases[i], column) }) {
				return
			}
		}
	}
}

func (s *Scope) read(tables map[string]*shared.Table) {
	for value := range take(tables, s.key(spreadsKey)) {
		s.Spreads = append(s.Spreads, Spread{value("name").String(), value("total"), value("mean"), value("min"), value("max")})
	}
	for key, calls := range map[string]*[]Call{callsKey: &s.Calls, eventsKey: &s.Events} {
		for value := range take(tables, s.key(key)) {
			*calls = append(*calls, Call{value("call").String(), value("size"), value("count"), value("time"), value("min"), value("max"), value("mpi"), value("wall")})
		}
	}
}

// IsMPI tells MPI's calls from those of IPM's other modules, such as fopen and @OMP_IDLE.
func IsMPI(call string) bool { return strings.HasPrefix(call, "MPI_") }
