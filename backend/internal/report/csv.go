package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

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
			for rank, v := range f.PerRank {
				row(strconv.Itoa(rank), cell(shared.Text(r.Ranks[rank].Host)), v)
			}
		}
		for _, t := range s.Tables {
			for n, c := range t.Cases {
				for _, column := range t.Columns {
					rows = append(rows, []string{
						r.ID, s.Name, t.Key, strconv.Itoa(n + 1), "", "", column.Key,
						scoreCell(t.Value(c, column.Key), column.Better, c.Verdict), column.Unit, string(c.Verdict), "",
					})
				}
			}
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// cell returns a value for a spreadsheet, which must not take text for a formula.
func cell(v shared.Value) string {
	if text := v.String(); !v.IsNumber() && text != "" && strings.ContainsRune("=+-@\t\r", rune(text[0])) {
		return "'" + text
	}
	return v.String()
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
