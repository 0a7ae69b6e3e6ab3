// Package osu reads the latency, bandwidth and collective tables of the OSU Micro-Benchmarks.
package osu

import (
	"regexp"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer/bysize"
	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/shared"
)

// Format is the output of one test, or its table without the title.
var Format = source.Format{Name: "OSU Micro-Benchmarks", Begins: begins, Read: read}

// These match squeezed lines.
var (
	titleLine   = regexp.MustCompile(`^# ?(OSU ([\w/(). -]{1,100}?) (?:Test|Benchmark)(?: v?(\d[\w.-]{0,20})| \(Version (\d[\w.-]{0,20})\)|$))`)
	headingLine = regexp.MustCompile(`^#? ?(?:Size (?:(?:Avg )?Latency ?\(us\)|Bandwidth ?\(MB/s\)|MB/s Messages/s|Overall\(us\))|(?:Avg Latency|Overall) ?\(us\))`)
	settingLine = regexp.MustCompile(`^# (Datatype|Window creation|Synchronization|Number of (?:Sender|Receiver) threads): ?(.{1,100}?)\.?$`)
	pairsLine   = regexp.MustCompile(`^# \[ ?pairs: (\d{1,6}) ?\] \[ ?window size: (\w{1,10}) ?\]`)
	buffersLine = regexp.MustCompile(`^# ((?:Send Buffer|Rank 0 Memory) on .{1,100})`)
)

func begins(line string) bool { return isTitle(line) || isHeading(line) }

func isTitle(line string) bool {
	return strings.Contains(line, "OSU") && titleLine.MatchString(bysize.Squeeze(line))
}

func isHeading(line string) bool {
	return (strings.Contains(line, "(us)") || strings.Contains(line, "MB/s")) && headingLine.MatchString(bysize.Squeeze(line))
}

type row struct {
	line     source.Line
	datatype string
	values   []shared.Value
}

type reader struct {
	*source.Run
	// test is the title between "OSU" and "Test".
	test     string
	pairs    int
	datatype string
	columns  []shared.Column
	rows     []row
	// latest is the text of the latest line, and endsWithRow is set if that was a row.
	latest      string
	endsWithRow bool
	faults      source.Faults
}

func read(run *source.Run) {
	r := &reader{Run: run}
	for line := range r.Lines(r.owns) {
		r.take(line)
	}
	if r.noteEnd(); len(r.rows) > 0 {
		r.build()
	}
}

// owns claims the test's headings, which come again for each further datatype.
func (r *reader) owns(line string) bool {
	return isHeading(line) && (r.columns == nil || strings.HasPrefix(r.latest, "# Datatype") && r.test != "" &&
		!r.isComplete() && slices.Equal(r.columns, columnsOf(strings.Fields(line))))
}

func (r *reader) take(line source.Line) {
	words := strings.Fields(line.Text)
	r.latest, r.endsWithRow = strings.Join(words, " "), false
	switch {
	case len(words) == 0:
	case isTitle(r.latest):
		m := titleLine.FindStringSubmatch(r.latest)
		r.test, r.Origin.Tool = m[2], strings.TrimSpace(r.Origin.Tool+" "+m[3]+m[4])
		r.State("Title", m[1])
	case r.columns == nil && (isHeading(r.latest) || strings.HasPrefix(r.latest, "# Size ")):
		r.columns = columnsOf(words)
	case r.latest[0] == '#':
		r.readComment(r.latest)
	default:
		r.readRow(line, words)
	}
}

func (r *reader) readComment(text string) {
	state := func(label, value string) {
		if len(r.rows) == 0 {
			r.State(label, value)
		}
	}
	if m := settingLine.FindStringSubmatch(text); m != nil {
		if state(m[1], m[2]); m[1] == "Datatype" {
			r.datatype = m[2]
		}
	} else if m := pairsLine.FindStringSubmatch(text); m != nil {
		r.pairs = bysize.Count(m[1]).Int()
		state("Pairs", m[1])
		state("Window size", m[2])
	} else if m := buffersLine.FindStringSubmatch(text); m != nil {
		state("Buffers", m[1])
	}
}

func (r *reader) readRow(line source.Line, words []string) {
	switch values, n := r.parse(words), len(r.rows); {
	case r.isComplete():
	case values != nil && n > 0 && r.rows[n-1].datatype == r.datatype && values[0].Float() <= r.rows[n-1].values[0].Float():
		r.Skip(line, "its size is not above the one before") // nothing else ends a table
	case values != nil:
		r.rows, r.endsWithRow = append(r.rows, row{line, r.datatype, values}), true
	case !bysize.IsRow(words):
	case r.columns == nil:
		r.Skip(line, "its table has no column headings that can be read")
	default:
		r.Skip(line, "a row of this table has "+shared.Count(len(r.columns), "value"))
	}
}

// isComplete reports whether the table has no sizes, as a barrier's, and has got its one row.
func (r *reader) isComplete() bool { return len(r.rows) > 0 && r.columns[0].Key != sizeKey }

// parse returns nil unless the words are a whole row.
func (r *reader) parse(words []string) []shared.Value {
	if len(words) != len(r.columns) {
		return nil
	}
	values := make([]shared.Value, len(words))
	for i, column := range r.columns {
		switch word := words[i]; {
		case column.Key == validationKey:
			if word == "Pass" || word == "Fail" {
				values[i] = shared.Text(word)
			}
		case isCount(column):
			values[i] = bysize.Count(word)
		default:
			values[i] = bysize.Measured(word)
		}
		if values[i].IsZero() {
			return nil
		}
	}
	return values
}

// noteEnd drops a last row that has lost digits. Nothing else tells a table that is cut off from a short one.
func (r *reader) noteEnd() {
	if len(r.rows) == 0 {
		r.CutOff("before its first row")
	} else if r.endsWithRow && !isCount(r.columns[len(r.columns)-1]) && bysize.IsCutShort(r.latest[strings.LastIndex(r.latest, " ")+1:]) {
		r.Skip(r.rows[len(r.rows)-1].line, "its last number is cut short")
		r.CutOff("inside a row")
		r.rows = r.rows[:len(r.rows)-1]
	}
}
