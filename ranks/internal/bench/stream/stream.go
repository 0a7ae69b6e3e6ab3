// Package stream is HPCC's STREAM test: four simple operations on vectors too long for the caches.
package stream

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared"
)

// Group heads the test's figures.
var Group = shared.Group{Title: "STREAM", About: "Runs four simple operations over long vectors, which shows the bandwidth of memory."}

const (
	rounds    = 10
	scalar    = 0.42
	tolerance = 1e-13
	// line is the elements in a cache line, on which streaming stores must start.
	line = 8
)

// operations are in the order of a round. Bytes counts what each names per element, and nothing that a cache adds.
var operations = [...]struct {
	name, formula string
	bytes         float64
}{{"Copy", "c = a", 16}, {"Scale", "b = q·c", 16}, {"Add", "c = a + b", 24}, {"Triad", "a = b + q·c", 24}}

var tuned = shared.Caveat{
	Label: "tuned",
	About: "STREAM's rules ask that modified code be labelled: this is a rewrite, whose vector kernels store past the caches.",
}

// Steps returns the test for vectors of n elements.
func Steps(m bench.Machine, n int) []bench.Step {
	sizes := bench.Figures{Group: Group.Title}
	sizes.Add("STREAM_VectorSize", "STREAM Vector Size", "", "The elements in each of a rank's three vectors.", bench.IsInt(n))
	sizes.Add("STREAM_Threads", "STREAM Threads", "", "The threads that each rank uses.", bench.IsInt(m.RankThreads))
	test := bench.Local{
		Name: "STREAM", Group: Group.Title, Sizes: sizes.List, Headline: "StarSTREAM_Triad",
		Details: []shared.Figure{
			{Key: "_SetupTime", Label: "set-up time", Unit: "s", About: "Allocating and filling the vectors."},
			{Key: "_ProbeTime", Label: "probe time", Unit: "s", About: "Doubling one vector, as a guide to the length of a test."},
			{Key: "_Error", Label: "error", About: "The largest mean relative error of a vector, which may be up to 1e-13."},
		},
		Work:    bench.Work{Traffic: 80 * rounds * float64(n), Fresh: 24 * float64(n), Cycles: 20 * float64(n), Shared: true},
		Bytes:   24 * float64(n),
		Caveats: func(ranks int) []shared.Caveat { return append(m.LocalCacheCaveat(8*float64(n), ranks), tuned) },
	}
	for _, op := range operations {
		test.Scores = append(test.Scores, shared.Figure{
			Key: "_" + op.name, Label: "STREAM " + op.name, Unit: "GB/s", About: "The bandwidth per rank of " + op.formula,
		})
		for _, statistic := range []string{"Avg", "Min", "Max"} {
			test.Details = append(test.Details, shared.Figure{
				Key: "_" + op.name + statistic + "Time", Label: op.name + " " + statistic + " time", Unit: "s", About: "Over rounds 2 to 10.",
			})
		}
	}
	// As in the original, the best times carry over from Star to Single, but within one repeat only.
	best := map[int][]float64{}
	test.Run = func(e *bench.Env, together *comm.Comm) bench.Outcome {
		if best[e.Repeat] == nil {
			best[e.Repeat] = slices.Repeat([]float64{math.Inf(1)}, len(operations))
		}
		return run(e, together, n, best[e.Repeat])
	}
	return test.Steps(m)
}

// Measure runs the test on some ranks at once. It returns the GB/s of this rank's Triad, and whether all vectors are right.
func Measure(e *bench.Env, together *comm.Comm, n int) (triad float64, passed bool) {
	defer e.Arena.Release()
	outcome := run(e, together, n, slices.Repeat([]float64{math.Inf(1)}, len(operations)))
	return outcome.Scores[len(operations)-1], outcome.Passed
}

func run(e *bench.Env, together *comm.Comm, n int, best []float64) bench.Outcome {
	start := clock.Now()
	// Each thread is the first to touch its share, which puts that in the memory nearest to it.
	a, b, c := mem.Untouched[float64](e.Arena, n), mem.Untouched[float64](e.Arena, n), mem.Untouched[float64](e.Arena, n)
	e.Team.Run(func(thread int) {
		for i, end := e.Team.Share(n, line, thread); i < end; i++ {
			a[i], b[i], c[i] = 1, 2, 0
		}
	})
	setup := clock.Since(start).Seconds()

	timed := func(op kernel.Elementwise, dst []float64, q float64, x, y []float64) float64 {
		const piece = 1 << 16
		share := func(thread int) {
			for i, end := e.Team.Share(n, line, thread); i < end; i += piece {
				op(dst[i:min(i+piece, end)], q, x[i:], y[i:], true)
			}
		}
		together.Barrier()
		start := clock.Now()
		e.Team.Run(share)
		together.Barrier()
		return clock.Since(start).Seconds()
	}
	k := e.Kernels
	probe := timed(k.Scale, a, 2, a, a)
	var times [len(operations)][rounds]float64
	together.Phase("timed")
	for round := range rounds {
		times[0][round] = timed(k.Copy, c, 0, a, a)
		times[1][round] = timed(k.Scale, b, scalar, c, c)
		times[2][round] = timed(k.Add, c, 0, a, b)
		times[3][round] = timed(k.Triad, a, scalar, c, b)
	}

	together.Phase("check")
	worst := largestError(together, a, b, c)
	outcome := bench.Outcome{Details: []float64{setup, probe, worst}, Passed: worst <= tolerance}
	for i, op := range operations {
		counted := times[i][1:]
		comm.Allreduce(together, counted, counted, comm.Min)
		best[i] = min(best[i], slices.Min(counted))
		outcome.Scores = append(outcome.Scores, op.bytes*float64(n)/best[i]/1e9)
		outcome.Details = append(outcome.Details, stat.Mean(counted, nil), best[i], slices.Max(counted))
	}
	return outcome
}

// largestError replays the rounds on single numbers, and returns the worst vector's mean relative error.
func largestError(together *comm.Comm, a, b, c []float64) (worst float64) {
	wantA, wantB, wantC := 2.0, 2.0, 0.0
	for range rounds {
		wantC = wantA
		wantB = scalar * wantC
		wantC = wantA + wantB
		wantA = wantB + scalar*wantC
	}
	for i, want := range []float64{wantA, wantB, wantC} {
		sum := 0.0
		for _, x := range [][]float64{a, b, c}[i] {
			sum += math.Abs(x - want)
		}
		worst = max(worst, comm.AllreduceOne(together, sum, comm.Sum)/float64(len(a)*together.Size())/want)
	}
	return worst
}
