package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

const (
	osuTableKey = "sizes"
	osuSizeCell = 10
	osuCell     = 18
)

func isOSU(s *shared.Section) bool {
	return strings.HasPrefix(s.Name, "OSU_") && s.Table(osuTableKey) != nil
}

// osu writes a test as the OSU Micro-Benchmarks do. Only imported runs have one.
func (p page) osu(s *shared.Section) {
	p.osuHeader()
	table := s.Table(osuTableKey)
	columns := slices.DeleteFunc(slices.Clone(table.Columns), func(c shared.Column) bool { return c.Key == "datatype" })
	datatype := p.said("Datatype")
	for i, c := range casesOf(s, osuTableKey) {
		if own := c.printable("datatype"); i == 0 || own != "" && own != datatype {
			if own != "" {
				datatype = own
			}
			if datatype != "" {
				p.linef("# Datatype: %s.", datatype)
			}
			p.lines(osuHeadings(columns))
		}
		p.lines(osuRow(columns, c))
	}
}

func (p page) osuHeader() {
	if title := p.said("Title"); title != "" {
		p.lines("# " + title)
	}
	if pairs := p.said("Pairs"); pairs != "" {
		p.linef("# [ pairs: %s ] [ window size: %s ]", pairs, p.said("Window size"))
	}
	for _, label := range []string{"Window creation", "Synchronization", "Number of Sender threads", "Number of Receiver threads"} {
		if value := p.said(label); value != "" {
			p.linef("# %s: %s", label, value)
		}
	}
	if buffers := p.said("Buffers"); buffers != "" {
		p.lines("# " + buffers)
	}
}

func osuHeadings(columns []shared.Column) string {
	hasRate := slices.ContainsFunc(columns, func(c shared.Column) bool { return c.Key == "messages" })
	var line strings.Builder
	for i, c := range columns {
		heading := shared.Printable(c.Label + "(" + strings.Replace(c.Unit, "µ", "u", 1) + ")")
		switch {
		case c.Key == "bytes" || c.Unit == "":
			heading = shared.Printable(c.Label)
		case c.Key == "messages":
			heading = "Messages/s"
		case c.Key == "bandwidth" && hasRate:
			heading = "MB/s"
		case c.Label == "Latency" || c.Label == "Bandwidth":
			heading = strings.Replace(heading, "(", " (", 1)
		}
		if i == 0 {
			fmt.Fprintf(&line, "%-*s", osuSizeCell, "# "+heading)
		} else {
			fmt.Fprintf(&line, " %*s", osuWidth(c)-1, heading)
		}
	}
	return line.String()
}

func osuWidth(c shared.Column) int {
	if c.Key == "iterations" {
		return 12
	}
	return osuCell
}

func osuRow(columns []shared.Column, c cells) string {
	var line strings.Builder
	for i, column := range columns {
		switch {
		case i == 0 && column.Key == "bytes":
			fmt.Fprintf(&line, "%-*s", osuSizeCell, c.fixed(column.Key, 0))
		case column.Key == "validation":
			fmt.Fprintf(&line, " %*s", osuCell-1, c.printable(column.Key))
		case column.Unit == "":
			fmt.Fprintf(&line, " %*s", osuWidth(column)-1, c.fixed(column.Key, 0))
		default:
			fmt.Fprintf(&line, " %*s", osuCell-1, c.fixed(column.Key, 2))
		}
	}
	return line.String()
}
