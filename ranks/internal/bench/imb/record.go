package imb

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/shared"
)

// row holds values by column key. It may have some that the table has no column for.
type row map[string]shared.Value

func (s sweep) rowsPerSize(processes int) int {
	if s.multi == groupsApart {
		return s.groups(processes)
	}
	return 1
}

// messageRate returns the messages per second that count, by the slowest of some ranks.
func (s sweep) messageRate(m measurement, seconds []float64) float64 {
	messages := s.factor
	if s.kind == band {
		messages *= float64(s.window * m.processes / 2)
	}
	return messages / slices.Max(seconds)
}

// throughput is in MB/s.
func (s sweep) throughput(m measurement, seconds []float64) float64 {
	return s.messageRate(m, seconds) * float64(m.size) / 1e6
}

func (p pass) add(verdict shared.Verdict, processes, size int, r row) {
	r["transport"], r["bytes"] = shared.Text(p.transports[p.transport]), shared.Int(size)
	r["processes"], r["groups"] = shared.Int(processes), shared.Int(max(1, p.groups(processes)))
	var values []shared.Value
	for _, column := range p.columns() {
		values = append(values, r[column.Key])
	}
	p.recorder.Add(verdict, values...)
}

func (p pass) recordSkip(processes, size int, why string) {
	p.add("", processes, size, row{"note": shared.Text(why)})
}

func (p pass) record(m measurement) {
	rows := p.rowsPerSize(m.processes)
	ranks := len(m.seconds) / rows
	for group := range rows {
		seconds, defects := m.seconds[group*ranks:][:ranks], slices.Max(m.defects[group*ranks:][:ranks])
		var verdict shared.Verdict
		if m.size > 0 { // without data there is nothing to verify
			verdict = bench.Verdict(defects == 0)
		}
		p.env.Judge(verdict)
		p.add(verdict, m.processes, m.size, row{
			"group": shared.Int(group), "repetitions": shared.Int(m.repetitions),
			"t_min": shared.Real(1e6 * slices.Min(seconds)), "t_max": shared.Real(1e6 * slices.Max(seconds)),
			"t_avg":      shared.Real(1e6 * stat.Mean(seconds, nil)),
			"throughput": shared.Real(p.throughput(m, seconds)), "messages": shared.Real(p.messageRate(m, seconds)),
			"algorithm": shared.Text(m.algorithm), "defects": shared.Real(defects),
		})
	}
}

// point is a size with the time and the throughput of its slowest rank.
type point struct {
	size                int
	seconds, throughput float64
}

// score sets the figures from the table of the most processes.
func (p pass) score(curve []point) {
	if curve == nil {
		return
	}
	slices.SortStableFunc(curve, func(a, b point) int { return a.size - b.size })
	p.env.SetReal(p.scoreKey("Latency", p.transport), 1e6*curve[0].seconds)
	peak := slices.MaxFunc(curve, func(a, b point) int { return cmp.Compare(a.throughput, b.throughput) }).throughput
	if peak > 0 {
		half := slices.IndexFunc(curve, func(at point) bool { return at.throughput >= peak/2 })
		p.env.SetReal(p.scoreKey("Bandwidth", p.transport), peak)
		p.env.SetInt(p.scoreKey("HalfSize", p.transport), curve[half].size)
	}
}
