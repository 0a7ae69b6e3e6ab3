// Package llnl reads the output of LLNL's mpi_bandwidth.
package llnl

import (
	"regexp"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer/bysize"
	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/shared"
)

// Format is a whole output, or sizes that were pasted without its header.
var Format = source.Format{Name: "LLNL bandwidth test", Begins: begins, Read: read}

var (
	titleLine = regexp.MustCompile(`^\**\s*MPI\s+Bandwidth\s+Test\s*\**$`)
	sizeLine  = regexp.MustCompile(`^\**\s*Message\s+size:\s*(\d{1,14})\s*\**\s*best\b`)
	// The rest match squeezed lines.
	settingLine = regexp.MustCompile(`^(Message start size|Message finish size|Incremented by|Roundtrips per iteration) ?=? ?(\S*)`)
	taskLine    = regexp.MustCompile(`^task (\d{1,6}) is on (.*?) ?partner ?= ?(\d{1,6})$`)
	ratesLine   = regexp.MustCompile(`^(?:task pair: ?(\d{1,6}) ?- ?(\d{1,6}) ?|OVERALL AVERAGES): ?([^ /]+) ?/ ?([^ /]+) ?/ ?([^ /]+)$`)
)

// settings gives the figure that each line of the header fills.
var settings = map[string]string{
	"Message start size": "Start", "Message finish size": "End", "Incremented by": "Step", "Roundtrips per iteration": "Roundtrips",
}

func begins(line string) bool { return isTitle(line) || sizeIn(line).IsNumber() }

func isTitle(line string) bool {
	return strings.Contains(line, "Bandwidth") && titleLine.MatchString(line)
}

func sizeIn(line string) shared.Value {
	if strings.Contains(line, "size:") {
		if m := sizeLine.FindStringSubmatch(line); m != nil {
			return bysize.Count(m[1])
		}
	}
	return shared.Value{}
}

// transportIn returns what flopdeck names ahead of each title, when it compares transports.
func transportIn(line string) string {
	if name, ok := strings.CutPrefix(line, "Transport:"); ok && bysize.IsTransport(strings.TrimSpace(name)) {
		return strings.TrimSpace(name)
	}
	return ""
}

// block holds the lines of one size. It is closed once no more of them can follow.
type block struct {
	transport string
	size      shared.Value
	pairs     []rates
	overall   *rates
	closed    bool
}

// rates is one line's best, average and worst.
type rates struct {
	line   int
	pair   string
	values [3]shared.Value
	failed bool
}

type reader struct {
	*source.Run
	settings map[string]shared.Value
	hosts    map[int]string
	blocks   []*block
	// transports holds those whose titles have been read, and next the one named by the latest line.
	transports []string
	next       string
	// cutShort is the latest line, if its last number lacks digits.
	cutShort source.Line
	remarks  bysize.Remarks
	faults   source.Faults
}

func read(run *source.Run) {
	r := &reader{Run: run, settings: map[string]shared.Value{}, hosts: map[int]string{}}
	if n := len(r.Before); n > 0 {
		r.next = transportIn(r.Before[n-1].Text)
	}
	for line := range r.Lines(r.owns) {
		r.take(line)
	}
	r.noteEnd()
	r.build()
}

func (r *reader) owns(line string) bool {
	if isTitle(line) {
		return r.transports != nil && r.next != "" && !slices.Contains(r.transports, r.next)
	}
	size, last := sizeIn(line), r.last()
	return size.IsNumber() && (last == nil || size.Float() > last.size.Float())
}

func (r *reader) transport() string {
	if r.transports == nil {
		return ""
	}
	return r.transports[len(r.transports)-1]
}

// last returns the latest size of the present transport, or nil.
func (r *reader) last() *block {
	if n := len(r.blocks); n > 0 && r.blocks[n-1].transport == r.transport() {
		return r.blocks[n-1]
	}
	return nil
}

func (r *reader) take(line source.Line) {
	text, named := bysize.Squeeze(line.Text), r.next
	r.next, r.cutShort = transportIn(text), source.Line{}
	switch {
	case isTitle(line.Text):
		if named != "" {
			r.transports = append(r.transports, named)
		}
	case sizeIn(line.Text).IsNumber():
		r.blocks = append(r.blocks, &block{transport: r.transport(), size: sizeIn(line.Text)})
	case strings.Contains(text, "*Message size"):
		r.Skip(line, "it gives no size")
		if b := r.last(); b != nil {
			b.closed = true
		}
	case strings.HasPrefix(text, "task pair") || strings.HasPrefix(text, "OVERALL AVERAGES"):
		r.readRates(line, text)
	case strings.HasPrefix(text, "FAILED: that pair"):
		if b := r.last(); b != nil && b.pairs != nil {
			b.pairs[len(b.pairs)-1].failed = true
		}
	case !r.remarks.Take(text):
		r.readHeader(line, text)
	}
}

func (r *reader) readHeader(line source.Line, text string) {
	if m := settingLine.FindStringSubmatch(text); m != nil {
		if r.settings[settings[m[1]]] = bysize.Count(m[2]); bysize.Count(m[2]).IsZero() {
			r.Skip(line, "it gives no whole number")
		}
	} else if m := taskLine.FindStringSubmatch(text); m != nil {
		task := bysize.Count(m[1]).Int()
		r.hosts[task], r.Spec.Ranks = shared.Shorten(m[2], 200), max(r.Spec.Ranks, task+1, bysize.Count(m[3]).Int()+1)
	} else if word, ok := strings.CutPrefix(text, "MPI_Wtick resolution = "); ok && bysize.Finite(bysize.Measured(word)) {
		r.Runtime.Tick = bysize.Measured(word).Float()
	} else if strings.HasPrefix(text, "task ") && strings.Contains(text, " is on ") {
		r.Skip(line, "it does not give a task, its host and its partner")
	}
}

func (r *reader) readRates(line source.Line, text string) {
	read, b := rates{line: line.Number}, r.last()
	m := ratesLine.FindStringSubmatch(text)
	if m != nil {
		read.values = [3]shared.Value{bysize.Measured(m[3]), bysize.Measured(m[4]), bysize.Measured(m[5])}
	}
	switch {
	case slices.ContainsFunc(read.values[:], shared.Value.IsZero):
		r.Skip(line, "it does not give three rates")
		return
	case b == nil || b.closed:
		r.Skip(line, "no message size stands above it")
		return
	case m[1] == "":
		b.overall, b.closed = &read, true
	default:
		read.pair, r.Spec.Ranks = m[1]+" - "+m[2], max(r.Spec.Ranks, bysize.Count(m[2]).Int()+1)
		b.pairs = append(b.pairs, read)
	}
	if bysize.IsCutShort(m[5]) {
		r.cutShort = line
	}
}

// noteEnd notes a missing end, and drops a last line that has lost digits to it.
func (r *reader) noteEnd() {
	b := r.last()
	if b == nil {
		r.CutOff("before its first size")
		return
	}
	if r.cutShort.Text != "" {
		if b.overall == nil {
			b.pairs = b.pairs[:len(b.pairs)-1]
		}
		b.overall = nil
		r.Skip(r.cutShort, "its last number is cut short")
	}
	switch step := r.settings["Step"].Float(); {
	case b.overall == nil:
		r.CutOff("inside the size of " + b.size.String() + " bytes")
	case step > 0 && b.size.Float()+step <= r.settings["End"].Float():
		r.CutOff("after the size of " + b.size.String() + " bytes")
	}
}
