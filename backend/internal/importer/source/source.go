// Package source is what the readers of other tools' reports are written against: the cleaned lines
// of a file, and the result that a reader fills from them.
package source

import (
	"cmp"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// Format is a kind of report.
type Format struct {
	// Name is for people, such as "hpccoutf.txt".
	Name string
	// Begins reports whether a run of this format can start at a line. It sees every line of a file, so it must be quick.
	Begins func(line string) bool
	// Read fills the run from its lines. A run that is left without sections and profiles is dropped.
	Read func(*Run)
}

// Line is one that is not blank. It has no line number, rank prefix or outer spaces left in its text.
type Line struct {
	// Number is that in the file, from 1.
	Number int
	Text   string
	// Unended marks a file's last line if no line break follows it, so that it may be cut short.
	Unended bool
}

// Run is one run of a file, being read.
type Run struct {
	*shared.Result
	// Before holds the lines between the previous run and this one.
	Before []Line

	rest    []Line
	taken   int
	begins  func(line string) bool
	skipped int
}

// mostSkipNotes bounds the notes about single lines; the rest are counted.
const mostSkipNotes = 10

// ReadRun reads the run that starts at the first of some lines, and returns how many it took.
// Begins tells the first lines of all formats.
func ReadRun(f Format, before, lines []Line, begins func(line string) bool) (result *shared.Result, taken int) {
	r := &Run{Result: &shared.Result{Origin: &shared.Origin{Format: f.Name, Tool: f.Name}}, Before: before, rest: lines, begins: begins}
	f.Read(r)
	if r.skipped > mostSkipNotes {
		r.Notef("%s more could not be read.", shared.Count(r.skipped-mostSkipNotes, "line"))
	}
	return r.Result, max(r.taken, 1)
}

// Lines yields the run's lines that have not been taken yet. It stops ahead of a line at which a run of
// any format can begin, unless own, which may be nil, claims that line. Among them may be lines of other programs.
func (r *Run) Lines(own func(line string) bool) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for r.taken < len(r.rest) {
			line := r.rest[r.taken]
			if r.taken > 0 && r.begins(line.Text) && (own == nil || !own(line.Text)) {
				return
			}
			if r.taken++; !yield(line) {
				return
			}
		}
	}
}

// Notef adds a sentence for the user, such as a contradiction in the figures.
func (r *Run) Notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// Skip notes a line that belongs to the format and cannot be read. Why completes "because ...".
func (r *Run) Skip(line Line, why string) {
	if r.skipped++; r.skipped <= mostSkipNotes {
		r.Notef("Line %d was skipped, because %s: %q", line.Number, why, shared.Shorten(line.Text, 60))
	}
}

// CutOff notes that the run ends early. Where completes "it ends ...".
func (r *Run) CutOff(where string) {
	r.Status = shared.Interrupted
	r.Notef("This run is cut off: it ends %s, at line %d.", where, r.rest[max(r.taken, 1)-1].Number)
}

// State records the first thing that the text says under a label. An empty value says nothing.
func (r *Run) State(label, value string) {
	const mostStatements, longest = 100, 1 << 16 // a command may list a thousand sizes
	label, value = shared.Shorten(label, shared.MaxEntry), strings.TrimSpace(value)
	if value != "" && len(r.Origin.Stated) < mostStatements && r.Stated(label) == "" {
		r.Origin.Stated = append(r.Origin.Stated, shared.Statement{Label: label, Value: shared.Shorten(value, longest)})
	}
}

// Complete fills in what follows from what a reader has set: the dates that the text lacks, and the verdicts.
func Complete(r *shared.Result, now time.Time) {
	r.Version, r.Status, r.Created = shared.FormatVersion, cmp.Or(r.Status, shared.Finished), cmp.Or(r.Started, now)
	for i := range r.Sections {
		s := &r.Sections[i]
		s.Finished, r.Verdict = cmp.Or(s.Finished, r.Ended, r.Created), r.Verdict.And(s.Verdict)
		for j := range s.Figures {
			if f := &s.Figures[j]; f.Better != "" && !f.Value.IsZero() {
				f.Verdict = cmp.Or(f.Verdict, s.Verdict)
			}
		}
	}
}
