package profile

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/flopdeck/flopdeck/frontend/internal/chart"
	"github.com/flopdeck/flopdeck/shared"
)

// namedCalls is the number of calls with a colour of their own. The others share the grey.
const namedCalls = chart.Hues - 1

// mostNames bounds the calls or the counters that get a line or a bar each.
const mostNames = 100

// mostBars bounds the places on a chart's axis of ranks.
const mostBars = 1024

// ranksPerBar returns how many neighbours share a place, which then shows their mean.
func ranksPerBar(ranks int) int { return (max(ranks, 1)-1)/mostBars + 1 }

// measure is something that each rank has a value of.
type measure struct {
	label string
	of    func(*rankSum) float64
}

// balance returns the charts that compare the ranks, each with a table of its own.
func (s *summary) balance(byMPITime bool) []shared.Table {
	ranks := slices.Clone(s.ranks)
	if byMPITime {
		slices.SortStableFunc(ranks, func(a, b rankSum) int { return cmp.Compare(b.MPI, a.MPI) })
	}
	tables := []shared.Table{
		rankTable(ranks, shared.StackedBars, "MPI time by call", "s", s.callTimes()...),
		rankTable(ranks, shared.Lines, "Timings", "s",
			measure{"Wall", func(r *rankSum) float64 { return r.Wall }},
			measure{"User", func(r *rankSum) float64 { return r.User }},
			measure{"System", func(r *rankSum) float64 { return r.System }},
			measure{"MPI", func(r *rankSum) float64 { return r.MPI }}),
	}
	if s.traffic.sends > 0 {
		tables = append(tables, rankTable(ranks, shared.Lines, "Point-to-point data", "B",
			measure{"Sent", func(r *rankSum) float64 { return s.traffic.sentBy[r.rank] }},
			measure{"Received", func(r *rankSum) float64 { return s.traffic.sentTo[r.rank] }}))
	}
	if s.scope == "" && slices.ContainsFunc(ranks, func(r rankSum) bool { return r.memory > 0 }) { // the peak is known only for the whole job
		tables = append(tables, rankTable(ranks, shared.StackedBars, "Memory", "B",
			measure{"Peak resident size", func(r *rankSum) float64 { return float64(r.memory) }}))
	}
	var shares []measure
	counters := s.counters()
	for _, c := range counters[:min(len(counters), mostNames)] {
		shares = append(shares, measure{c.name, func(r *rankSum) float64 { return shared.Percent(float64(r.counters[c.name]), float64(c.most.count)) }})
	}
	if len(shares) > 0 {
		tables = append(tables, rankTable(ranks, shared.Lines, "Hardware counters", "% of the highest", shares...))
	}
	return tables
}

func (s *summary) callTimes() (measures []measure) {
	named := s.calls[:min(len(s.calls), namedCalls)]
	for _, c := range named {
		measures = append(measures, measure{c.Name, func(r *rankSum) float64 { return r.times[c.Name] }})
	}
	if len(s.calls) > len(named) {
		measures = append(measures, measure{"Others", func(r *rankSum) (seconds float64) {
			for name, time := range r.times {
				if !slices.ContainsFunc(named, func(c shared.Calls) bool { return c.Name == name }) {
					seconds += time
				}
			}
			return seconds
		}})
	}
	return measures
}

func rankTable(ranks []rankSum, kind shared.ChartKind, title, unit string, measures ...measure) shared.Table {
	t := shared.Table{Columns: []shared.Column{{Key: "rank", Label: "Rank"}}}
	c := shared.Chart{Kind: kind, Title: title, X: "rank"}
	for _, m := range measures {
		t.Columns, c.Y = append(t.Columns, shared.Column{Key: m.label, Label: m.label, Unit: unit}), append(c.Y, m.label)
	}
	perBar := ranksPerBar(len(ranks))
	if perBar > 1 {
		t.Columns[0].Label = "Rank, as the first of " + strconv.Itoa(perBar) + " whose mean is drawn"
	}
	for group := range slices.Chunk(ranks, perBar) {
		values := []shared.Value{shared.Text(strconv.Itoa(group[0].rank))} // as text, ranks are plotted in this order
		for _, m := range measures {
			var sum float64
			for i := range group {
				sum += m.of(&group[i])
			}
			values = append(values, shared.Real(sum/float64(len(group))))
		}
		t.Cases = append(t.Cases, row(values...))
	}
	t.Charts = []shared.Chart{c}
	return t
}
