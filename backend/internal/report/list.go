package report

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// ListFormats holds the ways to write a list of runs.
var ListFormats = map[string]func(io.Writer, []shared.Summary) error{
	"text": func(w io.Writer, runs []shared.Summary) error {
		table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		for _, row := range listRows(runs, "2006-01-02 15:04") {
			_, _ = fmt.Fprintln(table, strings.Join(row, "\t")) // Flush reports any error
		}
		return table.Flush()
	},
	"json": writeJSON[[]shared.Summary],
	"csv": func(w io.Writer, runs []shared.Summary) error {
		return csv.NewWriter(w).WriteAll(listRows(runs, time.RFC3339))
	},
}

func listRows(runs []shared.Summary, timeLayout string) [][]string {
	rows := [][]string{{"id", "created", "host", "suite", "ranks", "transport", "status", "verdict", "headline"}}
	for _, r := range runs {
		headline := ""
		if len(r.Headlines) > 0 {
			number, unit := r.Headlines[0].Score()
			headline = strings.TrimSpace(r.Headlines[0].Label + " " + number + " " + unit)
		}
		rows = append(rows, []string{
			r.ID, r.Created.Local().Format(timeLayout), cell(shared.Text(r.Host)), r.Suite, strconv.Itoa(r.Ranks), r.Transport,
			string(r.Status), cmp.Or(string(r.Verdict), "none"), headline,
		})
	}
	return rows
}
