package profile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

// counter sums up one hardware counter over the ranks that have it.
type counter struct {
	name         string
	total, tasks int
	least, most  tally
}

type tally struct{ count, rank int }

// counters returns the hardware counters in the order of their names.
func (s *summary) counters() []counter {
	byName := map[string]counter{}
	for _, r := range s.ranks {
		for name, count := range r.counters {
			c, here := byName[name], tally{count, r.rank}
			if c.tasks == 0 || count < c.least.count {
				c.least = here
			}
			if c.tasks == 0 || count > c.most.count {
				c.most = here
			}
			c.name, c.total, c.tasks = name, c.total+count, c.tasks+1
			byName[name] = c
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b counter) int { return cmp.Compare(a.name, b.name) })
}

func (s *summary) counterTable() shared.Table {
	t := shared.Table{Columns: []shared.Column{
		{Key: "event", Label: "Event"}, {Key: "total", Label: "Count"}, {Key: "tasks", Label: "Tasks"}, {Key: "mean", Label: "Average"},
		{Key: "min", Label: "Min"}, {Key: "minRank", Label: "on rank"}, {Key: "max", Label: "Max"}, {Key: "maxRank", Label: "on rank"},
	}}
	for _, c := range s.counters() {
		t.Cases = append(t.Cases, row(
			shared.Text(c.name), shared.Int(c.total), shared.Int(c.tasks), shared.Real(float64(c.total)/float64(c.tasks)),
			shared.Int(c.least.count), shared.Int(c.least.rank), shared.Int(c.most.count), shared.Int(c.most.rank),
		))
	}
	return t
}

// whyNoCounters returns the first reason that a rank gives for having none.
func whyNoCounters(profiles []shared.Profile) string {
	for i := range profiles {
		if why := profiles[i].NoCounters; why != "" {
			return why
		}
	}
	return ""
}
