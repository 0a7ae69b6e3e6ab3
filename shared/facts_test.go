package shared

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

// cluster returns the run of HPCC's sample results page.
func cluster() *Result {
	return &Result{System: System{GHz: 3.6}, Plan: Plan{
		Runtime: Runtime{Cores: 64, GHz: 3.1, FlopsPerCycle: 2},
		Sections: []Section{{Name: "HPL", Finished: time.Unix(1, 0), Verdict: Passed, Figures: []Figure{
			{Key: "HPL_Tflops", Value: Real(0.353238)}, {Key: "HPL_nprow", Value: Int(8)}, {Key: "HPL_npcol", Value: Int(8)},
		}}},
	}}
}

func TestFactsHaveEveryRowOfTheResultsPage(t *testing.T) {
	for _, r := range []*Result{{}, cluster()} {
		facts, keys := r.Facts(), map[string]bool{}
		for _, label := range []string{
			"Affiliation", "URL", "Location", "System Use", "System Manufacturer", "System Name", "Interconnect Manufacturer", "Interconnect Type",
			"Operating System", "MPI", "MPI Wtick", "BLAS", "Language", "Compiler", "Compiler Flags", "Processor Type", "Processor Speed",
			"Total Processors", "Processors Entered", "Processors determined", "Cores per chip", "HPL Processes", "MPI Processes",
			"Threads Entered", "Threads determined", "FLOPs per cycle", "Theoretical peak", "Total memory", "FFT library",
		} {
			if !slices.ContainsFunc(facts, func(f Fact) bool { return f.Label == label }) {
				t.Errorf("there is no row %q", label)
			}
		}
		for _, f := range facts {
			if keys[f.Key] || f.About == "" || strings.Contains(f.Value, "%!") || strings.Contains(f.Value, "NaN") {
				t.Errorf("%+v is repeated, unexplained or garbled", f)
			}
			keys[f.Key] = true
		}
	}
}

func TestPeakAndEfficiency(t *testing.T) {
	for name, c := range map[string]struct {
		change           func(*Result)
		peak, efficiency float64
	}{
		"as measured":    {func(*Result) {}, 460.8, 0.7666},
		"boosted clock":  {func(r *Result) { r.Runtime.GHz = 4.001 }, 512, 0.6899},
		"entered":        {func(r *Result) { r.System.Entered = map[string]string{"speed": "2", "flopsPerCycle": "8"} }, 1024, 0.345},
		"bad entries":    {func(r *Result) { r.System.Entered = map[string]string{"speed": "NaN", "flopsPerCycle": "-1"} }, 460.8, 0.7666},
		"idle cores":     {func(r *Result) { r.Runtime.Cores = 128 }, 921.6, 0.7666},
		"crowded cores":  {func(r *Result) { r.Runtime.Cores, r.Runtime.FlopsPerCycle = 32, 4 }, 460.8, 0.7666},
		"two threads":    {func(r *Result) { r.Spec.Threads, r.Runtime.Cores = 2, 128 }, 921.6, 0.3833},
		"unknown width":  {func(r *Result) { r.Runtime.FlopsPerCycle = 0 }, 0, 0},
		"HPL failed":     {func(r *Result) { r.Sections[0].Verdict = Failed }, 460.8, 0},
		"HPL unfinished": {func(r *Result) { r.Sections[0].Finished = time.Time{} }, 460.8, 0},
		"no grid":        {func(r *Result) { r.Sections[0].Figures = r.Sections[0].Figures[:1] }, 460.8, 0.7666},
		"no rate":        {func(r *Result) { r.Sections[0].Figures = r.Sections[0].Figures[1:] }, 460.8, 0},
		"no HPL":         {func(r *Result) { r.Sections = nil }, 460.8, 0},
	} {
		r := cluster()
		if c.change(r); !(math.Abs(r.Peak()-c.peak) < 1e-9 && math.Abs(r.Efficiency()-c.efficiency) < 1e-4) {
			t.Errorf("%s: %g of %g GFlop/s, want %g of %g", name, r.Efficiency(), r.Peak(), c.efficiency, c.peak)
		}
	}
}

func TestEntriesAreChecked(t *testing.T) {
	words, number := Fact{Editable: true}, Fact{Editable: true, Unit: "GHz"}
	for _, c := range []struct {
		fact  Fact
		entry string
		valid bool
	}{
		{words, "Oslo", true}, {words, strings.Repeat("x", MaxEntry+1), false}, {Fact{}, "Oslo", false},
		{number, "3.6", true}, {number, "", true}, {number, "0", false}, {number, "Inf", false}, {number, "fast", false},
	} {
		if err := c.fact.Check(c.entry); (err == nil) != c.valid {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
