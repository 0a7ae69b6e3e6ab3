package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

const (
	imbCell = 13
	// imbListedRanks is the most ranks that the head of a table lists.
	imbListedRanks = 4096
)

// imbColumn is a column of a section's table, as IMB prints it.
type imbColumn struct {
	key, heading string
	decimals     int
}

var imbColumns = []imbColumn{
	{"group", "Group", 0}, {"bytes", "#bytes", 0}, {"repetitions", "#repetitions", 0},
	{"t_min", "t_min[usec]", 2}, {"t_max", "t_max[usec]", 2}, {"t_avg", "t_avg[usec]", 2},
	{"t_ovrl", "t_ovrl[usec]", 2}, {"t_pure", "t_pure[usec]", 2}, {"t_cpu", "t_CPU[usec]", 2}, {"overlap", "overlap[%]", 2},
	{"throughput", "Mbytes/sec", 2}, {"messages", "Msg/sec", 0}, {"defects", "defects", 2},
}

// imbColumnsOf returns the columns that IMB prints for the rows of one table.
func (p page) imbColumnsOf(name string, rows []cells) (columns []imbColumn) {
	has := rows[0].table.Has
	oneTime, noTime := strings.HasPrefix(name, "Ping") && p.Spec.Options["multi"] != "0", has("messages")
	if p.FromText() {
		if slices.ContainsFunc(rows, func(c cells) bool { return c.text("note") == "" }) {
			has = func(key string) bool { return slices.ContainsFunc(rows, func(c cells) bool { return c.holds(key) }) }
		}
		oneTime, noTime = has("t_max") && !has("t_min") && !has("t_avg"), false
	}
	for _, column := range imbColumns {
		switch isTime := strings.HasPrefix(column.key, "t_"); {
		case column.key == "repetitions":
			columns = append(columns, column)
		case !has(column.key), isTime && noTime:
		case column.key == "throughput" && has("throughput_mib"): // an old version's figure stays as it was printed
			columns = append(columns, imbColumn{"throughput_mib", column.heading, column.decimals})
		case column.key == "t_max" && oneTime:
			columns = append(columns, imbColumn{column.key, "t[usec]", column.decimals})
		case !oneTime || column.key != "t_min" && column.key != "t_avg":
			columns = append(columns, column)
		}
	}
	return columns
}

// imbTables writes one table for each process count, and each mode and pass that an imported run has of it.
func (p page) imbTables(s *shared.Section, transport string) {
	rows := slices.DeleteFunc(casesOf(s, imbTableKey), func(c cells) bool { return c.text("transport") != transport })
	order := strings.Fields(shared.Printable(s.Value(s.Name + "_RankOrder").String()))
	for len(rows) > 0 {
		end := slices.IndexFunc(rows, func(c cells) bool {
			return slices.ContainsFunc([]string{"processes", "mode", "pass"}, func(key string) bool { return c.text(key) != rows[0].text(key) })
		})
		if end < 0 {
			end = len(rows)
		}
		if note := rows[0].printable("note"); strings.HasPrefix(note, "invalid") {
			p.lines("", fmt.Sprintf("# !! Benchmark %s %s !! ", imbName(s), note), "")
		} else {
			columns := p.imbColumnsOf(imbName(s), rows[:end])
			p.imbTableHead(s, columns, rows[0], order)
			for _, c := range rows[:end] {
				p.imbRow(columns, c)
			}
		}
		rows = rows[end:]
	}
}

func (p page) imbTableHead(s *shared.Section, columns []imbColumn, first cells, order []string) {
	p.lines("")
	if imbName(s) != "" {
		p.imbRule(imbCell*len(columns) - 1)
		p.imbProcesses(s, first.int("processes"), max(1, first.int("groups")), order)
		p.imbRule(imbCell*len(columns) - 1)
	}
	if mode := first.printable("mode"); mode != "" {
		p.lines("#", "#    MODE: "+mode+" ", "#")
	}
	var headings strings.Builder
	for _, column := range columns {
		fmt.Fprintf(&headings, "%*s", imbCell, column.heading)
	}
	p.lines(headings.String())
}

// imbProcesses names a table's benchmark, and says which ranks take part.
func (p page) imbProcesses(s *shared.Section, processes, groups int, order []string) {
	name, ranks := imbName(s), imbRankOrder(order, processes, groups)
	switch mapColumns := s.Value(s.Name + "_MapColumns").Int(); {
	case processes < 1:
		p.linef("# Benchmarking %s ", name)
		return
	case groups > 1:
		p.linef("# Benchmarking Multi-%s ", name)
		p.linef("# ( %d groups of %d processes each running simultaneous ) ", groups, processes)
		for group := range len(ranks) / processes {
			p.imbRanks(fmt.Sprintf("Group %2d: ", group), ranks[group*processes:][:processes])
		}
	case mapColumns > 0:
		p.linef("# Benchmarking %s \n# #processes = %d; rank order (rowwise): ", name, processes)
		for row := range slices.Chunk(ranks, mapColumns) {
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
}

// imbRankOrder returns the ranks of some groups in the order in which they take part, or none if they are too many.
func imbRankOrder(order []string, processes, groups int) []string {
	if processes < 1 || groups > imbListedRanks/processes {
		return nil
	}
	ranks := slices.Clone(order[:min(len(order), groups*processes)])
	for len(ranks) < groups*processes {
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
	if note := c.printable("note"); note != "" {
		if c.holds("group") {
			_, _ = fmt.Fprintf(p, "%*d", imbCell, c.int("group"))
		}
		p.linef("%*d %s", imbCell, c.int("bytes"), note)
		return
	}
	if c.text("group") == "0" {
		p.lines("")
	}
	var line strings.Builder
	for _, column := range columns {
		fmt.Fprintf(&line, " %*s", imbCell-1, c.fixed(column.key, column.decimals))
	}
	p.lines(line.String())
	if c.Verdict == shared.Failed {
		p.linef("# !! FAILED: wrong data was received at %d bytes !! ", c.int("bytes"))
	}
}
