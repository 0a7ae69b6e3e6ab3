package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// Difference is something in which the runs do not all agree. A value that a run does not state is empty.
type Difference struct {
	Label  string   `json:"label"`
	Values []string `json:"values"`
	// Work marks a parameter that changes what was measured.
	Work bool `json:"work,omitempty"`
}

// sizeKeys are the figures that say how much work a benchmark had, and variantKeys those that say how it went about it.
var (
	sizeKeys = []string{
		"HPL_N", "PTRANS_n", "DGEMM_N", "STREAM_VectorSize", "MPIRandomAccess_N", "RandomAccess_N", "MPIFFT_N", "FFT_N",
		"Gemm_m", "Gemm_n", "Gemm_k", "Check_DGEMM_N", "Check_STREAM_VectorSize", "Check_HPL_N",
	}
	variantKeys = []string{
		"HPL_NB", "HPL_nprow", "HPL_npcol", "HPL_depth", "HPL_nbdiv", "HPL_nbmin", "HPL_cpfact", "HPL_crfact", "HPL_ctop", "HPL_order",
		"PTRANS_nb", "PTRANS_nprow", "PTRANS_npcol", "Gemm_nb", "Gemm_GridRows", "Gemm_GridCols", "Gemm_Algorithm", "Bandwidth_Roundtrips",
	}
)

// imbOptions are those of IMB's flags that do not show in its tables.
var imbOptions = []struct {
	name, usual string
	work        bool
}{
	{"multi", "off", true}, {"map", "1x1", true}, {"off_cache", "off", true}, {"window_size", "256", true}, {"root_shift", "off", true},
	{"data_type", "byte", true}, {"red_data_type", "float", true}, {"sync", "on", true}, {"check", "false", true},
	{"algorithm", "auto", false}, {"iter", "1000,40,100", false}, {"iter_policy", "dynamic", false}, {"time", "10", false}, {"warm_up", "on", false},
}

func (b *builder) compareParameters() {
	count := func(n int) string {
		if n <= 0 {
			return ""
		}
		return strconv.Itoa(n)
	}
	b.parameter("Suite", false, func(s *side) string { return s.Spec.Suite })
	b.parameter("Ranks", true, func(s *side) string { return count(s.Ranks) })
	b.parameter("Hosts", true, func(s *side) string {
		if s.FromText() {
			return ""
		}
		return count(max(1, len(s.Nodes)))
	})
	b.parameter("Threads in a rank", true, func(s *side) string { return count(max(1, s.Spec.Threads)) })
	b.parameter("Transport", true, func(s *side) string {
		if s.FromText() {
			return cmp.Or(s.Spec.Transport, "MPI")
		}
		return s.Spec.Transport
	})
	b.parameter("Emulated link", true, func(s *side) string { return cmp.Or(s.Spec.EmulatedLink().String(), s.Spec.Link, shared.NoLink) })
	b.parameter("Profiled", true, func(s *side) string { return strconv.FormatBool(s.Spec.Profile || s.Spec.Suite == "ipm") })
	b.parameter("Profiled program", true, (*side).program)
	b.parameter("Traced", true, func(s *side) string { return strconv.FormatBool(s.Spec.Trace) })
	b.parameter("Preset", false, func(s *side) string { return cmp.Or(s.Spec.Preset, "none") })
	b.parameter("Repeats", false, func(s *side) string { return count(max(1, s.Spec.Repeat)) })
	for _, key := range slices.Concat(sizeKeys, variantKeys) {
		b.parameter(strings.ReplaceAll(key, "_", " "), slices.Contains(sizeKeys, key), func(s *side) string { return s.value(key).String() })
	}
	b.parameter("Long message of the rings", true, (*side).ringMessage)
	for _, o := range imbOptions {
		b.parameter("IMB -"+o.name, o.work, func(s *side) string {
			if s.Spec.Suite != "imb" && s.Spec.Suite != shared.AllSuites {
				return ""
			}
			return cmp.Or(s.Spec.Options[o.name], o.usual)
		})
	}
}

// program returns what a profile is of, or nothing for a run without one.
func (s *side) program() string {
	switch {
	case s.Spec.Suite == "ipm":
		return cmp.Or(s.Stated("Command"), "not stated")
	case s.Spec.Suite == shared.Exec:
		return s.Spec.ProgramLine()
	case s.Spec.Profile:
		return "flopdeck run " + s.Spec.Suite
	}
	return ""
}

func (s *side) ringMessage() string {
	if section := s.Section("LatencyBandwidth"); section != nil {
		if t := section.Table("rings"); t != nil && len(t.Cases) > 1 {
			return t.Value(t.Cases[len(t.Cases)-1], "bytes").String()
		}
	}
	return ""
}

// disagree reports whether the runs that state something differ in it.
func disagree(values []string) bool {
	stated := slices.DeleteFunc(slices.Clone(values), func(v string) bool { return v == "" })
	return len(slices.Compact(stated)) > 1
}

// parameter lists a parameter if the runs that state it differ.
func (b *builder) parameter(label string, work bool, of func(*side) string) {
	var values []string
	for _, s := range b.sides {
		values = append(values, clean(of(s)))
	}
	if !disagree(values) {
		return
	}
	b.Parameters = append(b.Parameters, Difference{label, values, work})
	for i, s := range b.sides {
		if base := values[b.Baseline]; work && base != "" && values[i] != "" && values[i] != base {
			s.otherWork = append(s.otherWork, fmt.Sprintf("%s (%s against %s)", label, values[i], base))
		}
	}
}

// notHardware holds the rows of System Information that are parameters, or that repeat others.
var notHardware = []string{
	"HPL Processes", "MPI Processes", "Threads Entered", "Threads determined", "Processors Entered", "Transport", "MPI Wtick", "Command",
}

// keyHardware holds the rows that are shown even if only one run states them.
var keyHardware = []string{"System Name", "Interconnect Type", "Processor Type", "Processor Speed", "Total Processors", "Total memory"}

func (b *builder) compareHardware() {
	at := map[string]int{}
	for _, s := range b.baselineFirst() {
		for _, f := range s.Result.Facts() {
			if slices.Contains(notHardware, f.Label) {
				continue
			}
			if _, seen := at[f.Label]; !seen {
				at[f.Label], b.Hardware = len(b.Hardware), append(b.Hardware, Difference{Label: clean(f.Label), Values: make([]string, len(b.sides))})
			}
			switch f.Label {
			case "Total memory": // what was free of it changes from minute to minute
				f.Value, _, _ = strings.Cut(f.Value, " (")
			case "Theoretical peak": // its factors have rows of their own
				f.Value, _, _ = strings.Cut(f.Value, " = ")
			}
			b.Hardware[at[f.Label]].Values[b.index(s)] = clean(f.Value)
		}
	}
	b.Hardware = slices.DeleteFunc(b.Hardware, func(d Difference) bool {
		if slices.Contains(keyHardware, d.Label) {
			return slices.Min(d.Values) == slices.Max(d.Values)
		}
		return !disagree(d.Values)
	})
}

// mostListed is the number of differences in work that a warning names.
const mostListed = 6

func (b *builder) warn() {
	warnf := func(format string, args ...any) { b.Warnings = append(b.Warnings, fmt.Sprintf(format, args...)) }
	for i, s := range b.sides {
		switch work := s.otherWork; {
		case s == b.base:
		case !b.overlaps(i):
			warnf("%s has no figure in common with the baseline %s, so it has no ratios.", s.Letter, b.base.Letter)
		case len(work) > mostListed:
			warnf("%s did other work than %s: %s; and %d more.", s.Letter, b.base.Letter, strings.Join(work[:mostListed], "; "), len(work)-mostListed)
		case len(work) > 0:
			warnf("%s did other work than %s: %s.", s.Letter, b.base.Letter, strings.Join(work, "; "))
		}
		if s.Status != shared.Finished {
			warnf("%s is %s, so it may lack figures.", s.Letter, clean(string(s.Status)))
		}
		if s.Verdict == shared.Failed {
			warnf("%s failed a check. What failed has no value and no ratio.", s.Letter)
		}
		if s.CoresAssumed && b.hasPerCore() {
			b.Notes = append(b.Notes, s.Letter+" does not state its cores, so its values per core count one for each thread of each rank.")
		}
		for _, note := range s.Notes[:min(len(s.Notes), mostListed)] {
			b.Notes = append(b.Notes, s.Letter+": "+shared.Printable(note))
		}
	}
}

// overlaps reports whether a run and the baseline measured anything alike.
func (b *builder) overlaps(run int) bool {
	both := func(cells []Cell) bool { return cells[run].known() && cells[b.Baseline].known() }
	return slices.ContainsFunc(b.Groups, func(g *Group) bool {
		return slices.ContainsFunc(g.Scores, func(s *Score) bool { return both(s.Measured) }) ||
			slices.ContainsFunc(g.Sweeps, func(s *Sweep) bool {
				return slices.ContainsFunc(s.Points, func(p Point) bool { return both(p.Cells) })
			})
	})
}

func (b *builder) hasPerCore() bool {
	return slices.ContainsFunc(b.Groups, func(g *Group) bool {
		return slices.ContainsFunc(g.Scores, func(s *Score) bool { return s.PerCore != nil })
	})
}
