package roofline

import (
	"fmt"
	"math"
	"strings"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/shared"
)

var roofGroup = shared.Group{
	Title: "Roofline",
	About: "A kernel can go no faster than the cores compute, nor than memory feeds them. Which bound it meets first depends on its flops per byte.",
}

var aboveRoof = shared.Caveat{
	Label: "above the roof",
	About: "A kernel beat its bound. Either its data stayed in the caches, or other work slowed the measurement of the roof.",
}

const kernelsTable = "kernels"

func roofSection(loads []workload) shared.Section {
	f := bench.Figures{Group: roofGroup.Title}
	f.Add("Roofline_Peak", "Measured peak", "GFlop/s", "All threads at once, on a product that stays in the level-1 cache.", bench.Higher, bench.Headline)
	f.Add("Roofline_Bandwidth", "Memory bandwidth", "GB/s", "STREAM's Triad on all threads at once, with stores that bypass the caches.", bench.Higher, bench.Headline)
	f.Add("Roofline_Ridge", "Ridge point", "flop/B", "The peak over the bandwidth. A kernel with fewer flops per byte waits for memory.")
	var models []string
	for _, w := range loads {
		models = append(models, w.name+": "+w.model+".")
		f.Add("Roofline_"+w.name+"_"+w.sizeKey, w.name+" size", "", "The n of its model.", bench.IsInt(w.size), bench.Detail)
	}
	return shared.Section{Name: "Roofline", Figures: f.List, Tables: []shared.Table{{
		Key: kernelsTable, Title: "Kernels under the roof", Group: roofGroup.Title,
		About: "Rates are measured, for all ranks together. Intensities are modelled, not counted. " + strings.Join(models, " ") +
			" STREAM gives the roof its slope, and so lies on it.",
		Columns: []shared.Column{
			{Key: "kernel", Label: "Kernel"}, {Key: "n", Label: "n"}, {Key: "intensity", Label: "Modelled intensity", Unit: "flop/B"},
			{Key: "rate", Label: "Measured rate", Unit: "GFlop/s", Better: shared.Higher},
			{Key: "roof", Label: "Roof", Unit: "GFlop/s"}, {Key: "share", Label: "Of the roof", Unit: "%", Better: shared.Higher},
			{Key: "bound", Label: "Bound by"}, {Key: "model", Label: "Model", Detail: true},
		},
		Charts: []shared.Chart{roofChart()},
	}}}
}

func roofChart(guides ...shared.Guide) shared.Chart {
	return shared.Chart{Kind: shared.Points, X: "intensity", Y: []string{"rate"}, LogX: true, LogY: true, Names: "kernel", Guides: guides}
}

// roof is in GFlop/s and GB/s. Either is 0 if it failed its check.
type roof struct{ peak, bandwidth float64 }

func (r roof) stands() bool   { return r.peak > 0 && r.bandwidth > 0 }
func (r roof) ridge() float64 { return r.peak / r.bandwidth }

func (r roof) height(w workload) float64 { return min(r.peak, w.intensity*r.bandwidth) }

// guides returns the slope and the ceiling, which reach beyond the highest intensity.
func (r roof) guides(highest float64) []shared.Guide {
	ridge := [2]float64{r.ridge(), r.peak}
	left, right := min(0.05, ridge[0]/2), math.Pow10(int(math.Ceil(math.Log10(1.5*max(highest, ridge[0])))))
	return []shared.Guide{
		{Label: fmt.Sprintf("Memory, %s GB/s", shared.Round(r.bandwidth)), Points: [][2]float64{{left, left * r.bandwidth}, ridge}},
		{Label: fmt.Sprintf("Peak, %s GFlop/s", shared.Round(r.peak)), Points: [][2]float64{ridge, {right, r.peak}}},
	}
}

// row sets a workload's rate against the roof, if there is one.
func (r roof) row(w workload, gflops float64) []shared.Value {
	var height, share, bound shared.Value
	if r.stands() {
		most := r.height(w)
		if height, share, bound = shared.Real(most), shared.Real(100*gflops/most), shared.Text("arithmetic"); most < r.peak {
			bound = shared.Text("memory")
		}
	}
	return []shared.Value{shared.Text(w.name), shared.Int(w.size), shared.Real(w.intensity), shared.Real(gflops), height, share, bound, shared.Text(w.model)}
}

func roofStep(m bench.Machine, s sizes) bench.Step {
	loads := workloads(m, s)
	step := bench.Step{Section: roofSection(loads), Computes: true, Caveats: m.LocalCacheCaveat(8*float64(s.stream), m.Ranks)}
	seconds := func(w workload) float64 { return float64(w.trials)*m.Seconds(w.work, m.Ranks) + peakTrials*peakSeconds }
	for _, w := range loads {
		step.Section.Expected, step.Bytes = step.Section.Expected+seconds(w), max(step.Bytes, w.bytes)
	}
	step.AllBytes = float64(m.Ranks) * step.Bytes
	step.Run = func(e *bench.Env) {
		peak, rates, done := rate{passed: true}, make([]rate, len(loads)), 0.0
		for i, w := range loads {
			rates[i] = best(e, w.name, w.trials, w.measure)
			// The peak's trials are brief. Spread over the step, they do not all meet the same disturbance.
			peak.include(best(e, "peak", 1, measurePeak))
			done += seconds(w)
			e.Live.Advance(done / step.Section.Expected)
		}
		report(e, peak, loads, rates)
	}
	return step
}

// report builds the roof from the peak and the first workload, and sets all rates against it.
func report(e *bench.Env, peak rate, loads []workload, rates []rate) {
	var r roof
	if e.SetReal("Roofline_Peak", peak.gflops); peak.passed {
		r.peak = peak.gflops
	}
	bandwidth := rates[0].gflops / loads[0].intensity
	if e.SetReal("Roofline_Bandwidth", bandwidth); rates[0].passed {
		r.bandwidth = bandwidth
	}
	table, highest := e.Record(kernelsTable, len(loads)), 0.0
	for i, w := range loads {
		if r.stands() && rates[i].gflops > 1.02*r.height(w) {
			e.Caveat(aboveRoof)
		}
		table.Add(bench.Verdict(rates[i].passed), r.row(w, rates[i].gflops)...)
		highest = max(highest, w.intensity)
	}
	if r.stands() {
		e.SetReal("Roofline_Ridge", r.ridge())
		e.Plot(kernelsTable, roofChart(r.guides(highest)...))
	}
}

type rate struct {
	gflops float64
	passed bool
}

// include keeps the higher rate, which passes only if both did.
func (r *rate) include(trial rate) {
	r.gflops, r.passed = max(r.gflops, trial.gflops), r.passed && trial.passed
}

// best returns the highest rate of some trials, and judges them on all ranks.
func best(e *bench.Env, name string, trials int, measure func(*bench.Env) (float64, bool)) rate {
	quiet, r := *e, rate{passed: true}
	quiet.Live = &bench.Live{} // the progress of one trial is not that of the step
	for range trials {
		e.World.Barrier()
		e.World.Phase(name)
		gflops, passed := measure(&quiet)
		e.World.Phase("")
		r.include(rate{gflops, passed})
	}
	r.passed = bench.Everywhere(e.World, r.passed)
	e.Judge(bench.Verdict(r.passed))
	return r
}
