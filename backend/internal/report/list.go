package report

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// ListFormats holds the ways to write a list of runs, or a leaderboard.
var ListFormats = map[string]func(io.Writer, []shared.Summary) error{
	"text": writeListText,
	"json": writeJSON[[]shared.Summary],
	"csv":  writeListCSV,
}

// listColumns open every row. Scripts count on their places, so new columns go after them.
var listColumns = []string{"id", "created", "host", "suite", "ranks", "transport", "status", "verdict", "headline"}

func listCells(r *shared.Summary, timeLayout string) []string {
	var created, headline string
	if !r.Undated {
		created = r.Created.Local().Format(timeLayout)
	}
	shown := r.Score
	if shown == nil && len(r.Headlines) > 0 {
		shown = &r.Headlines[0]
	}
	if shown != nil {
		number, unit := shown.Score()
		headline = strings.TrimSpace(shown.Label + " " + number + " " + unit)
	}
	transport := r.Transport
	if r.Link != "" {
		transport += "(emulated)"
	}
	return []string{
		r.ID, created, r.Machine(), strings.TrimSuffix(r.Suite+" by "+r.Sweep, " by "), countCell(r.Ranks), transport, string(r.Status), cmp.Or(string(r.Verdict), "none"), headline,
	}
}

func countCell(n int) string {
	if n <= 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func isRanked(r shared.Summary) bool { return r.Score != nil }

func isJudged(r shared.Summary) bool { return r.Acceptance != "" }

func writeListText(w io.Writer, runs []shared.Summary) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	line := func(cells []string) {
		for i, text := range cells {
			cells[i] = cmp.Or(shared.Printable(text), "-") // so that the columns can still be counted
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) // Flush reports any error
	}
	var ranking []string
	if slices.ContainsFunc(runs, isRanked) {
		ranking = []string{"place", "caveats"}
	}
	var judging []string
	if slices.ContainsFunc(runs, isJudged) {
		judging = []string{"acceptance"}
	}
	line(slices.Concat(listColumns, ranking, judging, []string{"origin", "tags", "title"}))
	for _, r := range runs {
		cells := listCells(&r, "2006-01-02 15:04")
		if isRanked(r) {
			cells = append(cells, strconv.Itoa(r.Place), labels(r.Score.Caveats))
		}
		if judging != nil {
			cells = append(cells, string(r.Acceptance))
		}
		line(append(cells, r.Origin(), strings.Join(r.Label.Tags, ","), cmp.Or(r.Label.Title, r.Program)))
	}
	return table.Flush()
}

func writeListCSV(w io.Writer, runs []shared.Summary) error {
	rows := [][]string{slices.Concat(listColumns, []string{"origin", "tags", "title", "note", "format", "added", "cpu", "cores"})}
	if slices.ContainsFunc(runs, isRanked) {
		rows[0] = append(rows[0], "place", "score", "unit", "caveats")
	}
	judged := slices.ContainsFunc(runs, isJudged)
	if judged {
		rows[0] = append(rows[0], "acceptance")
	}
	for _, r := range runs {
		row := append(listCells(&r, time.RFC3339), r.Origin(), strings.Join(r.Label.Tags, ","), r.Label.Title, r.Label.Note, r.Imported,
			cmp.Or(r.Added, r.Created).Local().Format(time.RFC3339), r.CPU, countCell(r.Cores))
		if isRanked(r) {
			row = append(row, strconv.Itoa(r.Place), r.Score.Value.String(), r.Score.Unit, labels(r.Score.Caveats))
		}
		if judged {
			row = append(row, string(r.Acceptance))
		}
		for i, text := range row {
			row[i] = cell(shared.Text(strings.TrimSpace(shared.Printable(text))))
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}
