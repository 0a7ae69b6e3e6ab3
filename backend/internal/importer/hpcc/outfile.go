package hpcc

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/importer/sheet"
	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/shared"
)

// Outfile is hpccoutf.txt, or any part of it that has whole sections or keys of the Summary.
var Outfile = source.Format{
	Name: "hpccoutf.txt", Read: readOutfile,
	Begins: func(line string) bool { return isBanner(line) || framed("Begin", line) != "" || beginsSummary(line) },
}

func isBanner(line string) bool { return strings.HasPrefix(line, "This is the DARPA/DOE") }

// framed returns the section that a line is the "Begin" or the "End" of, or "".
func framed(edge, line string) string {
	if !strings.HasPrefix(line, edge) {
		return ""
	}
	words := sheet.Words(line)
	if len(words) < 4 || words[1] != "of" || !strings.HasPrefix(words[3], "section") {
		return ""
	}
	if name := words[2]; name == summarySection || name == hpl || name == ptrans || name == latencyBandwidth || bodyRules[testOf(name)] != nil && declared().Section(name) != nil {
		return name
	}
	return ""
}

// testOf returns the name of a section without its mode.
func testOf(section string) string {
	return strings.TrimPrefix(strings.TrimPrefix(section, "Star"), "Single")
}

// outfile reads one run of hpccoutf.txt.
type outfile struct {
	*results
	hpl     hplLog
	ptrans  ptransLog
	latency *latencyLog
	summary summary

	// begun lists the sections so far, of which open has not ended. Its figures count only once it has.
	begun []string
	open  string
	body  sheet.Numbers
	// opened and clock are the last times that the text gave ahead of that section, and at all.
	opened, clock time.Time

	latest         source.Line
	banner, closed bool
	// titled is set once the banner or the HPL section has had HPL's title.
	titled bool
}

func readOutfile(run *source.Run) {
	r := newResults(run, "hpcc", "HPCC")
	o := &outfile{results: r, hpl: hplLog{results: r}, ptrans: ptransLog{results: r}, summary: summary{words: map[string]string{}, figures: sheet.Numbers{}}}
	for line := range run.Lines(o.owns) {
		if o.latest.Text == "" {
			o.readAhead(line)
		}
		if o.latest = line; o.closed {
			o.readClock(line.Text)
			break
		}
		if o.read(line); o.summary.ended && !o.banner {
			break
		}
	}
	o.finish()
}

// readAhead takes the lines that belong to a run without a banner, but cannot start one.
func (o *outfile) readAhead(first source.Line) {
	start := len(o.Before)
	for ; start > 0 && !isBanner(first.Text); start-- {
		text := o.Before[start-1].Text
		if key, _ := cutKey(text); !strings.HasPrefix(text, "Caveat (") && (key == "" || !beginsSummary(first.Text)) {
			break
		}
	}
	for _, line := range o.Before[start:] {
		if !o.Caveat(line.Text) {
			o.summary.read(o.results, line)
		}
	}
}

// owns reports whether a line at which a run could begin is part of this one.
func (o *outfile) owns(line string) bool {
	key, _ := cutKey(line)
	_, repeated := o.summary.words[key]
	switch section := framed("Begin", line); {
	case o.summary.ended || o.closed || isBanner(line):
		return false
	case section != "":
		return !slices.Contains(o.begun, section) && len(o.summary.words) == 0
	case key != "":
		return !repeated || line == o.summary.last.Text
	case isTitle(line):
		return o.inHPL() && !o.titled
	}
	return o.inHPL() && beginsXHPL(line)
}

// inHPL reports whether HPL's lines are due: its section, or the echo under the banner.
func (o *outfile) inHPL() bool { return o.open == hpl || o.banner && len(o.begun) == 0 }

func (o *outfile) read(line source.Line) {
	t := line.Text
	key, _ := cutKey(t)
	switch {
	case framed("Begin", t) != "":
		o.begin(framed("Begin", t))
	case framed("End", t) != "":
		o.summary.ended = o.summary.ended || framed("End", t) == summarySection
		o.end()
	case strings.HasPrefix(t, "End of HPC Challenge tests"):
		o.end()
		o.closed = true
	case o.readClock(t) || o.remark(t):
	case key != "" && (o.open == summarySection || beginsSummary(t) || len(o.summary.words) > 0):
		if o.open != summarySection {
			o.end()
		}
		o.summary.read(o.results, line)
	case len(o.begun) == 0 && o.readBanner(t):
	case o.inHPL():
		o.titled = o.titled || isTitle(t)
		o.hpl.read(line)
	case o.open == ptrans:
		o.ptrans.read(line)
	case o.open == latencyBandwidth:
		o.latency.read(line)
	case o.open != "":
		o.readBody(o.open, line, o.body)
	}
}

func (o *outfile) begin(section string) {
	o.end()
	o.begun, o.open, o.body, o.opened, o.titled = append(o.begun, section), section, sheet.Numbers{}, o.clock, false
	o.latency = newLatencyLog(o.results, o.body)
}

func (o *outfile) end() {
	if o.open != "" && o.open != summarySection {
		completeBody(o.open, o.body)
		maps.Copy(o.Numbers, o.body)
		o.bodies[o.open] = span{o.opened, o.clock}
	}
	o.open = ""
}

func (o *outfile) readBanner(line string) bool {
	if isBanner(line) {
		_, version, _ := strings.Cut(line, "version")
		o.State("HPCC version", strings.Join(strings.Fields(version), " "))
		o.banner = true
	} else if host, found := strings.CutPrefix(line, "Hostname:"); found {
		o.System.Host = cmp.Or(o.System.Host, shared.Shorten(strings.Trim(host, " \t'‘’"), 255))
	} else if date, found := strings.CutPrefix(line, "Compiled on"); found {
		o.State("Compiled on", date)
	} else {
		return false
	}
	return true
}

var currentTime = regexp.MustCompile(`^Current\s+time\s+\((\d{1,11})\)\s+is(.{0,40})`)

// readClock reads a time, whose zone follows from its two forms.
func (o *outfile) readClock(line string) bool {
	if !strings.HasPrefix(line, "Current") {
		return false
	}
	found := currentTime.FindStringSubmatch(line)
	if found == nil || unixTime(sheet.Read(found[1])).IsZero() {
		return false
	}
	o.clock = unixTime(sheet.Read(found[1])).UTC()
	local, err := time.Parse(time.ANSIC, strings.Join(strings.Fields(found[2]), " "))
	if offset := local.Sub(o.clock); err == nil && offset.Abs() <= 14*time.Hour && offset%time.Minute == 0 {
		o.clock = o.clock.In(time.FixedZone("", int(offset.Seconds())))
	}
	o.Started, o.Ended, o.hpl.zone = cmp.Or(o.Started, o.clock), o.clock, o.clock.Location()
	return true
}

func (o *outfile) finish() {
	o.noteCut()
	if o.open == latencyBandwidth {
		delete(o.Rows, "pingpong")
		delete(o.Rows, "rings")
	}
	s := &o.summary
	s.state(o.results)
	// Only flopdeck's single tests have sections and a Summary, but neither a banner nor a version.
	o.ours = o.ours || !o.banner && len(o.bodies) > 0 && s.ended && s.words["Success"] != "" && s.words["VersionMajor"]+s.words["LANG"] == ""
	version, _, _ := strings.Cut(o.Stated("HPCC version"), " ")
	o.Origin.Tool = strings.TrimSpace("HPCC " + version)
	o.hpl.finish()
	o.ptrans.finish()
	s.merge(o.results)
	o.settleSpec(version == "")
	o.check()
	s.judge(o.results)
	o.build()
}

func (o *outfile) noteCut() {
	s := &o.summary
	switch {
	case o.closed:
	case o.open == summarySection && s.whole():
		o.CutOff("before the end of its Summary")
	case o.open == summarySection || !s.whole() && s.words["VersionMajor"] != "":
		if s.last == o.latest {
			s.distrustLast(o.results)
		}
		o.CutOff("inside its Summary")
	case o.open != "":
		o.CutOff("inside its " + o.open + " section")
	case len(s.words) == 0 || o.banner && s.words["Success"] == "":
		o.CutOff("before its tests have all run")
	}
}

// singleTests holds the suites of one test, with the figure that their --n sets.
var singleTests = map[string][2]string{
	"DGEMM": {"dgemm", "DGEMM_N"}, "STREAM": {"stream", "STREAM_VectorSize"}, "PTRANS": {"ptrans", "PTRANS_n"},
	"RandomAccess": {"randomaccess", "RandomAccess_N"}, "FFT": {"fft", "FFT_N"}, latencyBandwidth: {"beff", "message"},
}

// settleSpec fills in what would repeat the work. Without HPCC's frame, the sections of one test are a run of that test.
func (r *results) settleSpec(mayBeSingle bool) {
	if r.HPL == nil {
		r.HPL = addCase(nil, r.Numbers)
	}
	if r.HPL != nil {
		r.addPTRANSExtras()
		r.Spec.HPL = r.HPL
		return
	}
	var tests [][2]string
	for _, name := range r.tests() {
		include(&tests, singleTests[strings.TrimSuffix(strings.TrimPrefix(testOf(name), "MPI"), "_LCG")])
	}
	if rings := r.Rows["rings"]; len(rings) == 2 {
		r.Set("message", rings[1].Numbers["bytes"])
	}
	if mayBeSingle && len(tests) == 1 && tests[0][0] != "" {
		if r.Spec.Suite = tests[0][0]; r.Numbers[tests[0][1]].Int() > 0 {
			r.Spec.Options = map[string]string{"n": r.Numbers[tests[0][1]].String()}
		}
	}
}
