package imb

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer/bysize"
	"github.com/flopdeck/flopdeck/shared"
)

// build fills the result from what was read, and reports whether that was anything.
func (r *reader) build() bool {
	r.benchmarks = slices.DeleteFunc(r.benchmarks, func(b *benchmark) bool {
		b.tables = slices.DeleteFunc(b.tables, func(t *table) bool { return len(t.rows) == 0 })
		return len(b.tables) == 0
	})
	if len(r.benchmarks) == 0 {
		return false
	}
	r.state()
	r.fillSpec()
	megabyte := r.megabyte()
	r.State("MB in the text", megabyteNames[megabyte])
	r.check(cmp.Or(megabyte, decimalMB))
	for _, b := range r.benchmarks {
		r.addSection(b, megabyte)
	}
	r.chooseHeadlines()
	r.remarks.Apply(r.Result)
	return true
}

func (r *reader) addSection(b *benchmark, megabyte float64) {
	group, s := r.declare(b.name)
	times := &s.Tables[0]
	passes := b.passes()
	for i, t := range b.tables {
		for _, row := range t.rows {
			c := shared.Case{Values: make([]shared.Value, len(times.Columns)), Verdict: t.verdict(row)}
			for at, column := range times.Columns {
				c.Values[at] = r.cell(t, row, column.Key, passes[i], megabyte)
			}
			times.Cases, s.Verdict = append(times.Cases, c), s.Verdict.And(c.Verdict)
		}
	}
	s.Figures = slices.Concat(r.scores(b, &s), r.details(b, &s))
	times.Charts = adaptCharts(times.Charts, func(key string) bool {
		return slices.ContainsFunc(b.tables, func(t *table) bool { return t.has(key) })
	})
	bysize.Trim(&s)
	if s.Tables[0].Has(printedKey) {
		s.Tables[0].About += " The text's Mbytes/sec are 2^20 bytes: they stand as printed, beside the throughput in 10^6 bytes."
	}
	r.Groups, r.Sections = append(r.Groups, group), append(r.Sections, s)
}

// passes numbers the tables that measure the same, as when a benchmark is named twice. All are absent if none do.
func (b *benchmark) passes() []shared.Value {
	type setting struct {
		transport, mode string
		processes       int
	}
	seen, passes := map[setting]int{}, make([]shared.Value, len(b.tables))
	for i, t := range b.tables {
		s := setting{t.transport, t.mode, t.processes}
		seen[s]++
		passes[i] = shared.Int(seen[s])
	}
	if len(seen) == len(b.tables) {
		clear(passes)
	}
	return passes
}

func (t *table) verdict(r row) shared.Verdict {
	switch {
	case r.failed:
		return shared.Failed
	case t.value(r, "defects").Float() == 0:
		return shared.Passed
	}
	return ""
}

func (r *reader) cell(t *table, row row, key string, pass shared.Value, megabyte float64) shared.Value {
	switch printed := t.value(row, "throughput"); {
	case key == "transport" && t.transport != "":
		return shared.Text(t.transport)
	case key == "mode" && t.mode != "":
		return shared.Text(t.mode)
	case key == "note" && row.note != "":
		return shared.Text(row.note)
	case key == "pass":
		return pass
	case key == "processes" && t.processes > 0:
		return shared.Int(t.processes)
	case key == "groups" && r.isMulti():
		return shared.Int(t.groups)
	case key == printedKey && megabyte == binaryMB:
		return printed
	case key == "throughput" && megabyte == binaryMB && printed.IsNumber():
		return shared.Real(math.Round(printed.Float()*binaryMB/100) / (decimalMB / 100))
	}
	return t.value(row, key)
}

// details returns the figures that say how a benchmark was set up.
func (r *reader) details(b *benchmark, s *shared.Section) []shared.Figure {
	smallest, largest := *s.Figure(s.Name + "_MinBytes"), *s.Figure(s.Name + "_MaxBytes")
	smallest.Value, largest.Value = r.smallest, r.largest
	order, mapColumns := shared.Figure{Detail: true, Group: largest.Group}, shared.Figure{Detail: true, Group: largest.Group}
	order.Key, order.Label, order.About = s.Name+"_RankOrder", "Rank order", "The order in which -map has the ranks take part."
	mapColumns.Key, mapColumns.Label, mapColumns.About = s.Name+"_MapColumns", "Map columns", "The ranks in one row of -map."

	t := slices.MaxFunc(b.tables, func(a, b *table) int { return cmp.Or(len(a.order)-len(b.order), a.mapColumns-b.mapColumns) })
	for i, rank := range t.order {
		if rank != strconv.Itoa(i) {
			order.Value = shared.Text(strings.Join(t.order, " "))
			break
		}
	}
	if t.mapColumns > 0 {
		mapColumns.Value = shared.Int(t.mapColumns)
	}
	return []shared.Figure{smallest, largest, order, mapColumns}
}
