package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/frontend"
	"github.com/flopdeck/flopdeck/shared"
)

// What a summary has room for.
const (
	mostSummaryTables = 3
	mostSummaryRows   = 40
	mostSummaryCalls  = 5
)

// summary is a Markdown report being written.
type summary struct{ page }

func writeMarkdown(w io.Writer, r *shared.Result) error {
	s, outline := summary{page{bufio.NewWriter(w), r}}, frontend.OutlineOf(r)
	s.linef("## %s\n", escaped(outline.Title))
	state := strings.TrimSuffix(fmt.Sprintf("%s, %s", r.Status, r.Verdict), ", ")
	if r.Verdict == shared.Failed {
		state = string(r.Status) + ", but a check failed"
	} else if r.Acceptance() == shared.Short {
		state += ", but fell short"
	}
	s.item("Run", strings.Join(append([]string{state}, outline.Facts...), " · "))
	for line := range strings.Lines(r.Error) {
		s.item("Error", strings.TrimSpace(line))
	}
	s.item("Source", outline.Source)
	if !r.FromText() && r.Route != shared.AgentsRoute && r.Route != shared.RoomRoute { // no command line starts those
		s.item("Command", r.Command())
	}
	s.item("Tags", strings.Join(r.Label.Tags, ", "))
	s.item("Owner's note", r.Label.Note)
	s.scores()
	if outline.Context != "" {
		s.linef("\n%s", escaped(outline.Context))
	}
	s.judgement()
	s.rounds()
	s.tables()
	s.calls()
	if caveats := r.Caveats(); len(caveats)+len(r.Notes) > 0 {
		s.linef("\n### Notes\n")
		for _, c := range caveats {
			s.item("Caveat", c.Label+". "+c.About)
		}
		for _, note := range r.Notes {
			s.item("Note", note)
		}
	}
	s.sensors()
	s.table("Hosts, reached through "+r.Route, shared.HostsHeader(), r.HostRows())
	s.system()
	return s.Flush()
}

// item writes a line of a list, unless it has no text. The label keeps the text from starting a block of its own.
func (s summary) item(label, text string) {
	if text != "" {
		s.linef("- **%s:** %s", label, escaped(text))
	}
}

// table writes rows of text under a title and a header, unless there are none.
func (s summary) table(title string, header []string, rows [][]string) {
	if len(rows) == 0 || len(header) == 0 {
		return
	}
	s.linef("\n### %s\n", escaped(title))
	s.lines(markdownTable(append([][]string{header}, rows[:min(len(rows), mostSummaryRows)]...), nil)...)
	if len(rows) > mostSummaryRows {
		s.linef("\nThe full report has %d more.", len(rows)-mostSummaryRows)
	}
}

// scores writes the headline figures, and any other score that failed.
func (s summary) scores() {
	figures := append(s.Headlines(), s.PerWatt...)
	for i := range s.Sections {
		for _, f := range s.Sections[i].Figures {
			if !f.Headline && f.Verdict == shared.Failed {
				figures = append(figures, f)
			}
		}
	}
	var rows [][]string
	for _, f := range figures {
		if f.Value.IsZero() && f.Verdict != shared.Failed {
			continue
		}
		number, unit := f.Score()
		remarks := []string{string(f.Verdict), labels(f.Caveats)}
		if f.Repeats != nil && f.Verdict != shared.Failed {
			remarks = append(remarks, fmt.Sprintf("median of %d, spread %s", cmp.Or(len(f.Repeats.Values), s.Spec.Repeat), f.Repeats.Percent()))
		}
		remarks = slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" })
		rows = append(rows, []string{f.Label, strings.TrimSpace(number + " " + unit), strings.Join(remarks, "; ")})
	}
	s.table("Results", []string{"Figure", "Value", "Remarks"}, rows)
}

// tables writes those of a run that has only a few. Tuning's trials are no results, and would bury HPL's.
func (s summary) tables() {
	var shown []shared.Table
	for i := range s.Sections {
		for _, t := range s.Sections[i].Tables {
			if !t.Detail && len(t.Cases) > 0 && s.Sections[i].Name != tuningSection {
				shown = append(shown, t)
			}
		}
	}
	if len(shown) > mostSummaryTables {
		return
	}
	for _, t := range shown {
		s.cases(t)
	}
}

func (s summary) cases(t shared.Table) {
	var header []string
	rows := make([][]string, len(t.Cases))
	for _, column := range shownColumns(&t) {
		header = append(header, strings.TrimSuffix(column.Label+", "+column.Unit, ", "))
		for i, text := range columnTexts(&t, column) {
			rows[i] = append(rows[i], text)
		}
	}
	s.table(t.Title, header, rows)
}

// calls writes the calls that took most of a profile's time.
func (s summary) calls() {
	sums := shared.CallSums{}
	var wall, mpi float64
	for i := range s.Profiles {
		whole := s.Profiles[i].Usage("")
		wall, mpi = wall+whole.Wall, mpi+whole.MPI
		for _, region := range s.Profiles[i].Regions {
			for _, c := range region.Calls {
				sums.Add(&c, shared.AnySize, -1)
			}
		}
	}
	var rows [][]string
	for _, c := range sums.Sorted()[:min(len(sums), mostSummaryCalls)] {
		rows = append(rows, []string{c.Name, fmt.Sprint(c.Count), shared.Round(c.Total), fmt.Sprintf("%.2f", shared.Percent(c.Total, wall))})
	}
	title := fmt.Sprintf("Profile: %.2f%% of the time in MPI calls", shared.Percent(mpi, wall))
	s.table(title, []string{"Call", "Count", "Time of all ranks, s", "% of wall"}, rows)
}

// system leaves out the rows that are the same in every run of flopdeck's, or that repeat others.
func (s summary) system() {
	dull := []string{"MPI Wtick", "FFT library", "Language", "Compiler Flags", "Processors Entered", "Threads Entered", "Cores per chip", "FLOPs per cycle"}
	var rows [][]string
	for _, f := range s.Facts() {
		if f.Value != "" && (s.FromText() || !slices.Contains(dull, f.Label)) {
			rows = append(rows, []string{f.Label, f.Value})
		}
	}
	s.table("System", []string{"Item", "Value"}, rows)
}
