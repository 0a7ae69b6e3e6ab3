package shared

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// leastTimedShare is how much of a section its timed work must fill, for the section's mean power to stand for that work's.
const leastTimedShare = 2.0 / 3

// ratedWork is a score that counts the floating-point work of all ranks.
type ratedWork struct {
	section, score, key, label string
	// measure returns the GFlop/s of all ranks, and the seconds that were timed in one repeat.
	measure func(r *Result, s *Section) (gflops, seconds float64)
}

var ratedWorks = []ratedWork{
	{"HPL", "HPL_Tflops", "HPL_GflopsPerWatt", "HPL", func(_ *Result, s *Section) (float64, float64) {
		return 1000 * s.Value("HPL_Tflops").Float(), s.Value("HPL_time").Float()
	}},
	{"StarDGEMM", "StarDGEMM_Gflops", "StarDGEMM_GflopsPerWatt", "EP-DGEMM", func(r *Result, s *Section) (float64, float64) {
		each := s.Value("StarDGEMM_Gflops").Float()
		return each * float64(r.Spec.Ranks), 2 * math.Pow(s.Value("DGEMM_N").Float(), 3) / each / 1e9
	}},
	{"Gemm", "Gemm_Gflops", "Gemm_GflopsPerWatt", "Distributed Gemm", func(_ *Result, s *Section) (float64, float64) {
		return s.Value("Gemm_Gflops").Float(), s.Value("Gemm_time").Float()
	}},
}

// enteredWatts returns the power that the owner gave for the whole system, or 0.
func (r *Result) enteredWatts() float64 {
	return cmp.Or(positive(r.System.Entered["watts"]), r.Spec.Watts)
}

// perWatt returns the figures of [Result.PerWatt], and says why a metered run lacks any.
func (r *Result) perWatt() (figures []Figure, gaps []string) {
	for _, work := range ratedWorks {
		section := r.Section(work.section)
		if section == nil || section.Verdict == Failed {
			continue
		}
		score := section.Figure(work.score)
		gflops, timed := work.measure(r, section)
		if score == nil || score.Verdict == Failed || !(gflops > 0) {
			continue
		}
		f := Figure{Key: work.key, Label: work.label + " per watt", Group: score.Group, Unit: "GFlop/s per W", Better: Higher, Verdict: score.Verdict, Caveats: score.Caveats}
		watts, why := r.Sensors.power(work.section, max(1, r.ShownRound), timed*float64(max(1, r.Spec.Repeat)))
		switch entered := r.enteredWatts(); {
		case entered > 0:
			f.Label, watts = f.Label+" (entered)", entered
			f.About = fmt.Sprintf("The rate of all ranks over the %g W that were entered for the whole system, not measured.", watts)
		case watts > 0:
			f.About = fmt.Sprintf("The rate of all ranks over %s W: the mean power of %s during the section, with its set-up and check. That is not the power at the wall.",
				Round(watts), r.Sensors.covered())
		case why != "":
			gaps = append(gaps, fmt.Sprintf("%s has no figure per watt, as %s.", work.label, why))
			continue
		default:
			continue
		}
		f.Value = Real(gflops / watts)
		figures = append(figures, f)
	}
	return figures, gaps
}

// PerWattGaps says why scores have no figure per watt although energy was measured, or returns "".
func (r *Result) PerWattGaps() string {
	_, gaps := r.perWatt()
	return strings.Join(gaps, " ")
}

// power returns the watts that stand for so many timed seconds of a section, or why there are none.
// It gives no reason where nothing was metered. The sensors may be nil.
func (s *Sensors) power(section string, round int, timed float64) (watts float64, why string) {
	if s == nil {
		return 0, ""
	}
	metered := 0
	for _, h := range s.Hosts {
		if h.Joules > 0 {
			metered++
		}
	}
	switch i := slices.IndexFunc(s.Sections, func(s SensedSection) bool { return s.Name == section && s.Round == round }); {
	case metered == 0 || i < 0:
		return 0, ""
	case metered < s.Machines:
		return 0, fmt.Sprintf("only %d of %d machines measure their energy", metered, s.Machines)
	case s.Sections[i].Watts <= 0:
		return 0, "the samples span too little of its section"
	case !(timed >= leastTimedShare*(s.Sections[i].To-s.Sections[i].From)):
		return 0, "its timed work filled less than two thirds of its section"
	default:
		return s.Sections[i].Watts, ""
	}
}

// covered says whose energy the hosts measure.
func (s *Sensors) covered() string {
	const most = 4
	var kinds []string
	for _, h := range s.Hosts {
		if len(kinds) < most && !slices.Contains(kinds, h.Covers) {
			kinds = append(kinds, h.Covers)
		}
	}
	return strings.Join(kinds, " or, on other hosts, ")
}
