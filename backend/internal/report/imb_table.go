package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

const imbCell = 13

// imbColumn is a column of a section's table, as IMB prints it.
type imbColumn struct {
	key, heading string
	decimals     int
}

var imbColumns = []imbColumn{
	{"group", "Group", 0}, {"bytes", "#bytes", 0}, {"repetitions", "#repetitions", 0},
	{"t_min", "t_min[usec]", 2}, {"t_max", "t_max[usec]", 2}, {"t_avg", "t_avg[usec]", 2},
	{"throughput", "Mbytes/sec", 2}, {"messages", "Msg/sec", 0}, {"defects", "defects", 2},
}

// imbColumnsOf returns the columns that IMB prints for a benchmark.
func (p page) imbColumnsOf(name string, table *shared.Table) (columns []imbColumn) {
	has := func(key string) bool {
		return slices.ContainsFunc(table.Columns, func(c shared.Column) bool { return c.Key == key })
	}
	oneTime := strings.HasPrefix(name, "Ping") && p.Spec.Options["multi"] != "0"
	for _, column := range imbColumns {
		switch isTime := strings.HasPrefix(column.key, "t_"); {
		case !has(column.key), isTime && has("messages"):
		case !isTime || !oneTime:
			columns = append(columns, column)
		case column.key == "t_max":
			columns = append(columns, imbColumn{column.key, "t[usec]", column.decimals})
		}
	}
	return columns
}

// imbTables writes one table for each process count.
func (p page) imbTables(s *shared.Section, transport string) {
	name := strings.TrimPrefix(s.Name, imbPrefix)
	columns, processes := p.imbColumnsOf(name, s.Table(imbTableKey)), 0
	for _, c := range casesOf(s, imbTableKey) {
		if c.text("transport") != transport {
			continue
		}
		if note := c.text("note"); strings.HasPrefix(note, "invalid") {
			p.lines("", fmt.Sprintf("# !! Benchmark %s %s !! ", name, note), "")
			continue
		}
		if c.int("processes") != processes {
			processes = c.int("processes")
			p.imbTableHead(s, columns, processes, max(1, c.int("groups")))
		}
		p.imbRow(columns, c)
	}
}

func (p page) imbTableHead(s *shared.Section, columns []imbColumn, processes, groups int) {
	name, ranks := strings.TrimPrefix(s.Name, imbPrefix), p.imbRankOrder(s)
	p.lines("")
	p.imbRule(imbCell*len(columns) - 1)
	switch mapColumns := s.Value(s.Name + "_MapColumns").Int(); {
	case groups > 1:
		p.linef("# Benchmarking Multi-%s ", name)
		p.linef("# ( %d groups of %d processes each running simultaneous ) ", groups, processes)
		for group := range groups {
			p.imbRanks(fmt.Sprintf("Group %2d: ", group), ranks[group*processes:][:processes])
		}
	case mapColumns > 0:
		p.linef("# Benchmarking %s \n# #processes = %d; rank order (rowwise): ", name, processes)
		for row := range slices.Chunk(ranks[:processes], mapColumns) {
			p.imbRanks("", row)
		}
	default:
		p.linef("# Benchmarking %s \n# #processes = %d ", name, processes)
	}
	switch waiting := p.Spec.Ranks - groups*processes; {
	case waiting == 1:
		p.lines("# ( 1 additional process waiting in MPI_Barrier)")
	case waiting > 1:
		p.linef("# ( %d additional processes waiting in MPI_Barrier)", waiting)
	}
	p.imbRule(imbCell*len(columns) - 1)
	var headings strings.Builder
	for _, column := range columns {
		fmt.Fprintf(&headings, "%*s", imbCell, column.heading)
	}
	p.lines(headings.String())
}

// imbRankOrder returns the ranks in the order in which they take part.
func (p page) imbRankOrder(s *shared.Section) []string {
	ranks := strings.Fields(s.Value(s.Name + "_RankOrder").String())
	for len(ranks) < p.Spec.Ranks {
		ranks = append(ranks, strconv.Itoa(len(ranks)))
	}
	return ranks
}

func (p page) imbRanks(label string, ranks []string) {
	for some := range slices.Chunk(ranks, 16) {
		var line strings.Builder
		for _, rank := range some {
			fmt.Fprintf(&line, " %4s", rank)
		}
		p.lines("# " + label + line.String())
		label = strings.Repeat(" ", len(label))
	}
	p.lines("# ")
}

func (p page) imbRow(columns []imbColumn, c cells) {
	if note := c.text("note"); note != "" {
		p.linef("%*d %s", imbCell, c.int("bytes"), note)
		return
	}
	if c.text("group") == "0" {
		p.lines("")
	}
	var line strings.Builder
	for _, column := range columns {
		fmt.Fprintf(&line, "%*.*f", imbCell, column.decimals, c.real(column.key))
	}
	p.lines(line.String())
	if c.Verdict == shared.Failed {
		p.linef("# !! FAILED: wrong data was received at %d bytes !! ", c.int("bytes"))
	}
}
