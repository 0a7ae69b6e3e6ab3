package hpcc

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer/sheet"
	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/shared"
)

// summary holds the Summary section's lines.
type summary struct {
	// words holds every key that was read, and figures the values of those that are figures.
	words   map[string]string
	figures sheet.Numbers
	last    source.Line
	ended   bool
}

// runKeys are those of the Summary that describe the run, and are no figures.
var runKeys = []string{"VersionMajor", "VersionMinor", "VersionMicro", "VersionRelease", "LANG", "Success", "CommWorldProcs", "MPI_Wtick", "FFT_API"}

// cutKey splits a line of the Summary. The key is empty for any other line.
func cutKey(line string) (key, word string) {
	const longestKey = 50
	i := strings.IndexByte(line[:min(len(line), longestKey)], '=')
	if i < 0 {
		return "", ""
	}
	key = strings.TrimSpace(line[:i])
	if _, isFigure := declared().figures[key]; !isFigure && !slices.Contains(runKeys, key) {
		return "", ""
	}
	return key, strings.TrimSpace(line[i+1:])
}

// beginsSummary leaves out the keys that a job script might print too, such as LANG and HPL_N.
func beginsSummary(line string) bool {
	key, _ := cutKey(line)
	return key == "VersionMajor" || key == "CommWorldProcs" || key != "" && declared().figures[key].Better != ""
}

func (s *summary) read(r *results, line source.Line) {
	key, word := cutKey(line.Text)
	if _, repeated := s.words[key]; key == "" || repeated {
		return
	}
	if _, isFigure := declared().figures[key]; isFigure {
		n, ok := keyValue(key, word)
		if !ok {
			r.Skip(line, "its value is damaged")
			return
		}
		s.figures[key] = n
	}
	s.words[key], s.last = word, line
}

// whole reports whether the Summary has come to its end, or to the last keys that any version has.
func (s *summary) whole() bool {
	key, _ := cutKey(s.last.Text)
	return s.ended || key == "MPIFFT_time6" || strings.HasPrefix(key, "CPS_")
}

// distrustLast drops the value on which a Summary breaks off, unless that has all of its six digits.
func (s *summary) distrustLast(r *results) {
	key, word := cutKey(s.last.Text)
	const digits = 6
	isWhole := declared().figures[key].Better != "" && !strings.Contains(word, "e") && len(strings.TrimLeft(strings.Replace(word, ".", "", 1), "0")) >= digits
	if s.last.Unended && key != "" && key != "Success" && letters[key] == "" && !isWhole {
		r.Skip(s.last, "the text breaks off there, perhaps inside the number")
		delete(s.figures, key)
		delete(s.words, key)
	}
}

// merge puts the Summary's values in place of those from the sections' bodies, which mostly have fewer digits.
func (s *summary) merge(r *results) {
	dropUninitialised(s.figures)
	for _, key := range slices.Sorted(maps.Keys(s.figures)) {
		n, f := s.figures[key], declared().figures[key]
		if n.IsZero() {
			continue
		}
		// With --repeat, flopdeck's latency log is that of one repeat, while each figure is a median of its own.
		if f.Better != "" && n.Contradicts(r.Numbers[key]) && (!r.ours || f.section != latencyBandwidth) {
			r.Notef("The Summary gives %s as %s %s, but the %s section has %s.", f.Label, n, f.Unit, f.section, r.Numbers[key])
		}
		r.Set(key, n)
	}
	r.fastestCaseStandsIn = r.fastestCaseStandsIn && s.figures["HPL_N"].IsZero()
}

// state records what the Summary says about the run.
func (s *summary) state(r *results) {
	w := s.words
	if w["VersionMajor"] != "" && w["VersionMinor"] != "" {
		r.State("HPCC version", strings.TrimSuffix(w["VersionMajor"]+"."+w["VersionMinor"]+"."+w["VersionMicro"], "."))
	}
	r.State("HPCC release", w["VersionRelease"])
	r.State("Language", w["LANG"])
	r.State("FFT library", w["FFT_API"])
	if w["Success"] == "0" || w["Success"] == "1" {
		r.State("HPCC Success", w["Success"])
	}
	r.setRanks(sheet.Read(w["CommWorldProcs"]))
	r.setTick(w["MPI_Wtick"])
	r.ours = r.ours || w["LANG"] == "Go"
}

// unfinished reports whether a score has the mark of a test that did not run. One rank has no latency or bandwidth.
func (s *summary) unfinished(ranks int) bool {
	for key, n := range s.figures {
		if f := declared().figures[key]; n.IsZero() && f.Better != "" && (f.section != latencyBandwidth || ranks > 1) {
			return true
		}
	}
	return false
}

// judge gives the sections that have no verdict of their own the one that Success implies.
func (s *summary) judge(r *results) {
	tests, success := r.tests(), s.words["Success"]
	failed := slices.ContainsFunc(tests, func(name string) bool { return r.verdicts[name] == shared.Failed })
	skipped := cmp.Or(r.Stated("HPL cases skipped"), "0") != "0" || cmp.Or(r.Stated("PTRANS cases skipped"), "0") != "0"
	stopped := r.ours && s.unfinished(r.Spec.Ranks)
	switch {
	case success == "1" && failed:
		r.Notef("The Summary says Success=1 in spite of that.")
	case success != "0" || failed || skipped || r.checksOff:
	case stopped:
		r.Notef("This run was stopped before all of its tests had run.")
	default:
		r.Verdict = shared.Failed
		r.Notef("The Summary says Success=0: a check failed or was off, or a case was skipped. The text does not show which.")
	}
	for _, name := range tests {
		_, hasBody := r.bodies[name]
		switch {
		case r.verdicts[name] != "" || name == latencyBandwidth && r.Spec.Ranks == 1:
		case success == "1" || hasBody && name == latencyBandwidth:
			r.judge(name, shared.Passed)
		case success == "0":
			r.judge(name, shared.Unchecked)
		}
	}
}
