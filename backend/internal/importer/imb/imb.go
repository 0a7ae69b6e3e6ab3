// Package imb reads the reports of the Intel MPI Benchmarks, and of Pallas's before them.
package imb

import (
	"regexp"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer/bysize"
	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
)

// Format is a whole report, or tables that were pasted without its header.
var Format = source.Format{Name: "IMB", Begins: begins, Read: read}

const lastLine = "All processes entering MPI_Finalize"

var benchmarkLine = regexp.MustCompile(`^#\s*Benchmarking\s+(?:Multi-)?(\w{1,60})$`)

func begins(line string) bool { return isTitle(line) || benchmarkIn(line) != "" || isHeading(line) }

func benchmarkIn(line string) string {
	if !strings.HasPrefix(line, "#") || !strings.Contains(line, "Benchmarking") {
		return ""
	}
	if m := benchmarkLine.FindStringSubmatch(line); m != nil {
		return m[1]
	}
	return ""
}

// reader holds a run while its lines are read.
type reader struct {
	*source.Run
	header
	// benchmarks are in the order of their first tables, and table is the one being read.
	benchmarks []*benchmark
	table      *table
	ended      bool
	// lastRow is the latest line, if that was a row.
	lastRow source.Line
	remarks bysize.Remarks
	faults  source.Faults
}

func read(run *source.Run) {
	r := &reader{Run: run}
	for line := range r.Lines(r.owns) {
		r.take(line)
		if r.ended && !r.awaitsTransport() && !strings.Contains(r.command, "--repeat") {
			break
		}
	}
	if r.noteEnd(); r.build() {
		r.faults.Note(r.Run, "row")
	}
}

// owns reports whether a line that could begin a run belongs to this one.
func (r *reader) owns(line string) bool {
	switch name := benchmarkIn(line); {
	case isTitle(line):
		return r.ended && r.awaitsTransport()
	case r.ended:
		return false
	case r.title != "":
		return name != "" || isHeading(line)
	case name != "": // in a paste of bare tables, a benchmark that comes round again is another run's
		return r.find(name) == nil || r.table.name == name && !isPair(name)
	default:
		return isHeading(line) && r.table.columns == nil
	}
}

var invalidLine = regexp.MustCompile(`^# !! Benchmark (\w{1,60}) (invalid for (\d{1,6}) processes)`)

func (r *reader) take(line source.Line) {
	words := strings.Fields(line.Text)
	if len(words) == 0 {
		return
	}
	text := strings.Join(words, " ")
	switch r.lastRow = (source.Line{}); {
	case isTitle(text):
		r.readTitle(text)
		r.table, r.ended = nil, false
	case benchmarkIn(text) != "":
		r.open(line, benchmarkIn(text))
	case isHeading(text):
		r.readHeading(line, words)
	case strings.HasSuffix(text, lastLine) || strings.Contains(text, "Thanks for using PMB"):
		r.table, r.ended = nil, true
	case text[0] != '#':
		if r.table != nil {
			r.readRow(line, words)
		}
	case r.remarks.Take(text) || r.ended:
	case invalidLine.MatchString(text):
		m := invalidLine.FindStringSubmatch(text)
		r.open(line, m[1])
		r.table.processes, r.table.rows = bysize.Count(m[3]).Int(), []row{{line: line.Number, note: m[2]}}
	case r.table != nil:
		r.table.readComment(text)
	default:
		r.readHeader(text)
	}
}

// noteEnd notes a missing end, and drops a last row that may have lost digits to it.
func (r *reader) noteEnd() {
	switch t := r.table; {
	case r.ended:
	case t == nil:
		r.CutOff("before its first table")
	case r.lastRow.Text != "" && t.endsShort(r.lastRow.Text):
		t.rows = t.rows[:len(t.rows)-1]
		r.Skip(r.lastRow, "its last number is cut short")
		r.CutOff("inside " + t.describe())
	case len(t.rows) == 0 || r.title != "" && !t.reaches(r.largest):
		r.CutOff("inside " + t.describe())
	case slices.ContainsFunc(r.listed, func(name string) bool { return r.find(name) == nil }) || r.version.printsLastLine():
		r.CutOff("after " + t.describe())
	}
}
