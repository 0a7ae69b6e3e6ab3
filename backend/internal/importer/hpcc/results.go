// Package hpcc reads what the HPC Challenge and HPL print: hpccoutf.txt, xhpl's output and HPCC's results page.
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

// results holds what any of the three formats has said about a run.
type results struct {
	*sheet.Sheet
	// verdicts and bodies are by section. A body is that of a section which ran to its end.
	verdicts map[string]shared.Verdict
	bodies   map[string]span
	// threshold is absent unless HPL's echo gives it, and checksOff is set if that shows none to apply.
	threshold sheet.Number
	checksOff bool
	// fastestCaseStandsIn is set if HPL's figures come from its log, for want of a Summary.
	fastestCaseStandsIn bool
	// ours marks a text that flopdeck measured.
	ours bool
}

type span struct{ from, to time.Time }

func newResults(run *source.Run, suite, tool string) *results {
	run.Spec.Suite, run.Origin.Tool = suite, tool
	return &results{Sheet: sheet.New(run), verdicts: map[string]shared.Verdict{}, bodies: map[string]span{}}
}

func (r *results) judge(section string, v shared.Verdict) {
	r.verdicts[section] = r.verdicts[section].And(v)
}

// fail gives a section the failed verdict, and notes the first reason for it.
func (r *results) fail(section, reason string, args ...any) {
	if r.verdicts[section] != shared.Failed {
		r.Notef(section+" failed its check: "+reason+".", args...)
	}
	r.verdicts[section] = shared.Failed
}

var runByFlopdeck = regexp.MustCompile(`^Run by flopdeck \((.{0,100})\), a reimplementation`)

// remark reads the lines that flopdeck adds to the originals' layouts.
func (r *results) remark(line string) bool {
	if !strings.HasPrefix(line, "Run by") {
		return r.Caveat(line)
	}
	if found := runByFlopdeck.FindStringSubmatch(line); found != nil {
		r.ours, r.System.Version = true, found[1]
	}
	return true
}

// count returns a number of ranks, threads or cores, or 0.
func count(n sheet.Number) int {
	if x := n.Whole().Float(); x >= 1 && x <= source.MostRanks {
		return int(x)
	}
	return 0
}

func (r *results) setRanks(n sheet.Number) {
	if count(n) > 0 && r.Spec.Ranks == 0 {
		r.Spec.Ranks = count(n)
		r.State("MPI Processes", n.Whole().String())
	}
}

func (r *results) setTick(word string) {
	if tick := sheet.Read(word).Float(); tick > 0 && tick <= 1 {
		r.Runtime.Tick = tick
		r.State("MPI Wtick", shared.Real(tick).String()+" s")
	}
}

var wholeKey = regexp.MustCompile(`_(N|NB|n|nb|nprow|npcol|depth|nbdiv|nbmin|Errors|ExeUpdates|Algorithm|Procs|VectorSize|Threads)$|^FFTE|^HPLM`)

// letters holds the values of the Summary's keys that are no numbers.
var letters = map[string]string{"HPL_cpfact": "LCR", "HPL_crfact": "LCR", "HPL_ctop": "0123456789", "HPL_order": "RC"}

// keyValue reads the value of a Summary key. It is absent for the marks of a test that did not run.
func keyValue(key, word string) (n sheet.Number, ok bool) {
	figure := declared().figures[key]
	if allowed := letters[key]; allowed != "" {
		if len(word) == 1 && strings.Contains(allowed, word) {
			return text(word), true
		}
		return n, word == "-" || word == "-1"
	}
	switch n = sheet.Read(word); {
	case figure.section == constants:
		n = n.Whole()
	case n.Float() == -1:
		return sheet.Number{}, true
	case n.Float() < 0 && !strings.Contains(key, "MACH_"):
		return sheet.Number{}, false
	case wholeKey.MatchString(key):
		n = n.Whole()
	}
	return n, !n.IsZero()
}

func text(s string) sheet.Number { return sheet.Number{Value: shared.Text(s)} }

// dropUninitialised removes the rates that HPCC leaves as it found them when their test does not run.
func dropUninitialised(summary sheet.Numbers) {
	if size, listed := summary["RandomAccess_LCG_N"]; listed && size.IsZero() {
		delete(summary, "StarRandomAccess_LCG_GUPs")
		delete(summary, "SingleRandomAccess_LCG_GUPs")
	}
}

// ran reports whether the text has a result of a section.
func (r *results) ran(s *shared.Section) bool {
	_, hasBody := r.bodies[s.Name]
	return hasBody && s.Name == latencyBandwidth || // which has no figures on one rank
		slices.ContainsFunc(s.Figures, func(f shared.Figure) bool { return f.Better != "" && !r.Numbers[f.Key].IsZero() }) ||
		slices.ContainsFunc(s.Tables, func(t shared.Table) bool { return len(r.Rows[t.Key]) > 0 })
}

// tests returns the names of the sections that ran.
func (r *results) tests() (names []string) {
	for i := range declared().Sections {
		if s := &declared().Sections[i]; r.ran(s) {
			names = append(names, s.Name)
		}
	}
	return names
}

// build gives the run its sections.
func (r *results) build() {
	tests := r.tests()
	if len(tests) == 0 {
		return
	}
	if r.ours {
		r.Origin.Tool = strings.TrimSpace("flopdeck " + r.System.Version)
	}
	maps.DeleteFunc(r.Numbers, func(key string, _ sheet.Number) bool { // they would show a failed test's rate
		figure := declared().figures[key]
		return figure.ofRanks && r.verdicts[figure.section] == shared.Failed
	})
	for _, blank := range declared().Sections {
		s := r.Fill(blank)
		s.Verdict, s.Started, s.Finished = r.verdicts[s.Name], r.bodies[s.Name].from, r.bodies[s.Name].to
		if slices.Contains(tests, s.Name) || s.Name == constants && len(s.Figures) > 0 {
			r.Sections = append(r.Sections, s)
		}
	}
	for _, name := range globalRandomAccess {
		if f := r.Figure(name + "_GUPs"); f != nil && r.Numbers[name+"_ExeUpdates"].Float() < 4*r.Numbers[name+"_N"].Float() {
			f.Caveats = []shared.Caveat{timeBoundReached}
		}
	}
	r.ShowGroups(declared().Groups)
	r.Spec.Threads = cmp.Or(r.Spec.Threads, max(count(r.Numbers["STREAM_Threads"]), count(r.Numbers["omp_get_num_threads"])))
}

var timeBoundReached = shared.Caveat{
	Label: "time bound reached",
	About: "All updates of G-RandomAccess would have taken too long, so only a part was made and scored.",
}
