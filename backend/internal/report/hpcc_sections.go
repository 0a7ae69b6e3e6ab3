package report

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

func log2(n int) int { return bits.Len(uint(n)) - 1 }

func passedOrFailed(passed bool) string {
	if passed {
		return "passed"
	}
	return "failed"
}

func (p page) globalRandomAccess(s *shared.Section) {
	value, ranks := own(s), len(p.Ranks)
	words := int(value("_N"))
	even := bits.OnesCount(uint(ranks)) == 1
	p.linef("Running on %d processors%s", ranks, map[bool]string{true: " (PowerofTwo)"}[even])
	p.linef("Total Main table size = 2^%d = %d words", log2(words), words)
	if even {
		p.linef("PE Main table size = 2^%d = %d words/PE", log2(words/ranks), words/ranks)
	} else {
		p.linef("PE Main table size = (2^%d)/%d  = %d words/PE MAX", log2(words), ranks, (words+ranks-1)/ranks)
	}
	p.linef("Default number of updates (RECOMMENDED) = %d", 4*words)
	p.linef("Number of updates EXECUTED = %.0f (for a TIME BOUND of %.2f secs)", value("_ExeUpdates"), value("_TimeBound"))
	p.linef("CPU time used = %.6f seconds\nReal time used = %.6f seconds", value("_CPUTime"), value("_time"))
	p.linef("%.9f Billion(10^9) Updates    per second [GUP/s]", value("_GUPs"))
	p.linef("%.9f Billion(10^9) Updates/PE per second [GUP/s]", value("_GUPs")/float64(ranks))
	p.linef("Verification:  CPU time used = %.6f seconds\nVerification:  Real time used = %.6f seconds", value("_CheckCPUTime"), value("_CheckTime"))
	p.linef("Found %.0f errors in %d locations (%s).", value("_Errors"), words, passedOrFailed(s.Verdict == shared.Passed))
}

var localRandomAccess = localLayout{
	scores: [][3]string{{"_GUPs", "GUP/s", "GUP/s"}},
	detail: func(p page, s *shared.Section, mode string) {
		value, words := own(s), p.Value(strings.TrimPrefix(s.Name, mode)+"_N").Int()
		p.linef("Main table size   = 2^%d = %d words\nNumber of updates = %d", log2(words), words, 4*words)
		p.linef("CPU time used  = %.6f seconds\nReal time used = %.6f seconds", value("_CPUTime"), value("_Time"))
		p.linef("%.9f Billion(10^9) Updates    per second [GUP/s]", 4*float64(words)/value("_Time")/1e9)
		p.linef("Found %.0f errors in %d locations (%s).", value("_Errors"), words, passedOrFailed(value("_Errors") <= 0.01*float64(words)))
	},
}

func (p page) ptrans(s *shared.Section) {
	runs := casesOf(s, "runs")
	for _, list := range [][2]string{{"M", "n"}, {"N", "n"}, {"MB", "nb"}, {"NB", "nb"}, {"P", "p"}, {"Q", "q"}} {
		var seen, words []string
		for _, c := range runs {
			identity := c.text(list[1])
			if list[1] == "p" || list[1] == "q" {
				identity = c.text("p") + "x" + c.text("q")
			}
			if !slices.Contains(seen, identity) {
				seen, words = append(seen, identity), append(words, c.text(list[1]))
			}
		}
		p.linef("%s: %s", list[0], strings.Join(words, " "))
	}
	p.lines("TIME   M     N    MB  NB  P   Q     TIME   CHECK   GB/s   RESID", "---- ----- ----- --- --- --- --- -------- ------ -------- -----")
	for _, c := range runs {
		n := c.real("n")
		row := func(clock string, seconds, rate float64) {
			p.linef("%-4s %5d %5[2]d %3d %3[3]d %3d %3d %8.2f %6s %8.3f %5.2f",
				clock, c.int("n"), c.int("nb"), c.int("p"), c.int("q"), seconds, verdictWord(c.Verdict), rate, c.real("residual")/(0x1p-53*n))
		}
		row("WALL", c.real("time"), c.real("worst"))
		row("CPU", c.real("cpu"), 8*n*n/c.real("cpu")/1e9)
	}
	p.linef("\nFinished %4d tests, with the following results:", len(runs))
	if s.Verdict == shared.Unchecked {
		p.linef("%5d tests completed without checking.", len(runs))
	} else {
		p.linef("%5d tests completed and passed residual checks.", countVerdicts(runs, shared.Passed))
		p.linef("%5d tests completed and failed residual checks.", countVerdicts(runs, shared.Failed))
	}
	p.linef("%5d tests skipped because of illegal input values.\n\nEND OF TESTS.", 0)
}

var localDGEMM = localLayout{
	scores: [][3]string{{"_Gflops", "Gflop/s", "DGEMM Gflop/s"}},
	detail: func(p page, s *shared.Section, _ string) { p.linef("Scaled residual: %s", g(own(s)("_Residual"))) },
}

var streamOperations = []string{"Copy", "Scale", "Add", "Triad"}

var localSTREAM = localLayout{
	scores: func() (scores [][3]string) {
		for _, op := range streamOperations {
			scores = append(scores, [3]string{"_" + op, op + " GB/s", "STREAM " + op + " GB/s"})
		}
		return scores
	}(),
	detail: func(p page, s *shared.Section, _ string) {
		value, n, rule := own(s), p.Value("STREAM_VectorSize").Int(), strings.Repeat("-", 61)
		tick, probe := max(1, math.Round(1e6*p.Runtime.Tick)), 1e6*value("_ProbeTime")
		p.lines(rule, "This system uses 8 bytes per DOUBLE PRECISION word.", rule)
		p.linef("Array size = %d, Offset = 0\nTotal memory required = %.4f GiB.", n, 24*float64(n)/(1<<30))
		p.lines("Each test is run 10 times.", " The first round is not counted, and of the others", " the quickest gives each kernel's rate.",
			"The SCALAR value used for this run is 0.420000", rule)
		p.linef("Your clock granularity/precision appears to be %.0f microseconds.", tick)
		p.linef("Each test below will take on the order of %.0f microseconds.\n   (= %.0f clock ticks)", probe, probe/tick)
		p.lines("Under 20 ticks for a test, the rates are too coarse", "to trust; longer vectors mend that.", rule)
		p.linef("VERBOSE: total setup time for rank 0 = %f seconds", value("_SetupTime"))
		p.lines(rule, "Function      Rate (GB/s)   Avg time     Min time     Max time")
		for _, op := range streamOperations {
			p.linef("%-11s%11.4f  %11.4f  %11.4f  %11.4f", op+":", value("_"+op), value("_"+op+"AvgTime"), value("_"+op+"MinTime"), value("_"+op+"MaxTime"))
		}
		p.lines(rule)
		if s.Verdict == shared.Passed {
			p.lines("Solution Validates: avg error less than 1.000000e-13 on all three arrays", rule)
		} else {
			p.lines("Failed Validation: avg error "+strconv.FormatFloat(value("_Error"), 'e', 6, 64)+" on an array", rule)
		}
	},
}

func (p page) fftTimes(s *shared.Section) {
	value := own(s)
	p.linef("Generation time: %9.3f\nTuning: %9.3f", value("_GenerationTime"), value("_TuningTime"))
	p.linef("Computing: %9.3f\nInverse FFT: %9.3f\nmax(|x-x0|): %9.3e", value("_Time"), value("_InverseTime"), value("_maxErr"))
}

func (p page) globalFFT(s *shared.Section) {
	value := own(s)
	p.linef("Number of nodes: %.0f\nVector size: %20.0f", value("_Procs"), value("_N"))
	p.fftTimes(s)
	p.linef("Gflop/s: %9.3f", value("_Gflops"))
}

var localFFT = localLayout{
	scores: [][3]string{{"_Gflops", "Gflop/s", "FFT Gflop/s"}},
	detail: func(p page, s *shared.Section, _ string) {
		p.linef("Vector size: %d", p.Value("FFT_N").Int())
		p.fftTimes(s)
	},
}
