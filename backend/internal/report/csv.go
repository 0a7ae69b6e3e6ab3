package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// The places of some columns.
const caseAt, keyAt, valueAt, unitAt, caveatsAt = 3, 6, 7, 8, 10

// writeCSV writes one row for each value: of the system, of a figure, of a rank, or of a case in a table.
func writeCSV(w io.Writer, r *shared.Result) error {
	rows := [][]string{{"run", "section", "table", "case", "rank", "host", "key", "value", "unit", "verdict", "caveats"}}
	for _, f := range r.Facts() {
		rows = append(rows, []string{r.ID, "System", "", "", "", "", f.Label, cell(shared.Text(f.Value)), "", "", ""})
	}
	for i := range r.Sections {
		s := &r.Sections[i]
		for _, f := range s.Figures {
			row := func(rank, host string, v shared.Value) {
				rows = append(rows, []string{r.ID, s.Name, "", "", rank, host, f.Key, scoreCell(v, f.Better, f.Verdict), f.Unit, string(f.Verdict), labels(f.Caveats)})
			}
			row("", "", f.Value)
			if f.Verdict != shared.Failed {
				rows = append(rows, repeatRows(rows[len(rows)-1], f.Repeats)...)
			}
			for rank, v := range f.PerRank {
				row(strconv.Itoa(rank), r.RankOf(&shared.Profile{Rank: rank}).Host, v)
			}
		}
		for _, t := range s.Tables {
			for n, c := range t.Cases {
				for _, column := range t.Columns {
					rows = append(rows, []string{
						r.ID, s.Name, t.Key, strconv.Itoa(n + 1), "", "", column.Key,
						scoreCell(t.Value(c, column.Key), column.Better, c.Verdict), column.Unit, string(c.Verdict), "",
					})
					if c.Verdict != shared.Failed {
						rows = append(rows, repeatRows(rows[len(rows)-1], c.Repeats[column.Key])...)
					}
				}
			}
		}
	}
	rows = append(rows, sensorRows(r)...)
	rows = append(rows, profileRows(r)...)
	for _, row := range rows {
		for i, text := range row {
			if i != valueAt { // in an imported run, any name may be a stranger's
				row[i] = cell(shared.Text(text))
			}
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// repeatRows follow the row of a repeated score. Their keys have a suffix, so that no script takes them for it.
func repeatRows(score []string, r *shared.Repeats) (rows [][]string) {
	if r == nil {
		return nil
	}
	add := func(suffix string, v shared.Value) []string {
		row := slices.Clone(score)
		row[keyAt], row[valueAt] = row[keyAt]+":"+suffix, cell(v)
		if r.Noisy && row[caveatsAt] == "" { // a case has no caveats of its own
			row[caveatsAt] = shared.Noisy.Label
		}
		rows = append(rows, row)
		return row
	}
	add("median", r.Median)
	add("best", r.Best)
	add("worst", r.Worst)
	add("spread", r.Spread)[unitAt] = ""
	for i, v := range r.Values {
		add("repeat", v)[caseAt] = strconv.Itoa(i + 1)
	}
	return rows
}

// profileRows has a table for each region, with a case for each of a rank's kinds of call.
func profileRows(r *shared.Result) (rows [][]string) {
	for i := range r.Profiles {
		p := &r.Profiles[i]
		rank, host := strconv.Itoa(p.Rank), r.RankOf(p).Host
		for _, region := range p.Regions {
			number := ""
			row := func(key string, v shared.Value, unit string) {
				rows = append(rows, []string{r.ID, "Profile", region.Label, number, rank, host, key, cell(v), unit, "", ""})
			}
			row("wall", shared.Real(region.Wall), "s")
			for n, c := range region.Calls {
				number = strconv.Itoa(n + 1)
				bucket, shortest, longest := c.Detail()
				row("call", shared.Text(c.Name), "")
				row("bucket", bucket, "B")
				row("peer", shared.Int(c.Peer), "")
				row("count", shared.Int(c.Count), "")
				row("total", shared.Real(c.Total), "s")
				row("min", shortest, "s")
				row("max", longest, "s")
			}
		}
	}
	return rows
}

// cell returns a value for a spreadsheet, which must not take text for a formula.
func cell(v shared.Value) string {
	text := shared.Printable(v.String())
	if start := strings.TrimSpace(text); !v.IsNumber() && start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		return "'" + text
	}
	return text
}

// scoreCell leaves out a score that failed its check.
func scoreCell(v shared.Value, better shared.Direction, verdict shared.Verdict) string {
	if better != "" && verdict == shared.Failed {
		return ""
	}
	return cell(v)
}

func labels(caveats []shared.Caveat) string {
	var all []string
	for _, c := range caveats {
		all = append(all, c.Label)
	}
	return strings.Join(all, "; ")
}

// sensorRows returns the rows of a CSV report for the figures per watt and for each machine.
func sensorRows(r *shared.Result) (rows [][]string) {
	for _, f := range r.PerWatt {
		rows = append(rows, []string{r.ID, "Sensors", "", "", "", "", f.Key, cell(f.Value), f.Unit, string(f.Verdict), labels(f.Caveats)})
	}
	if r.Sensors == nil {
		return rows
	}
	t := r.Sensors.HostTable()
	for _, c := range t.Cases {
		for i, column := range t.Columns {
			if i > 0 && !c.Values[i].IsZero() {
				rows = append(rows, []string{r.ID, "Sensors", t.Key, "", "", c.Values[0].String(), column.Key, cell(c.Values[i]), column.Unit, "", ""})
			}
		}
	}
	return rows
}
