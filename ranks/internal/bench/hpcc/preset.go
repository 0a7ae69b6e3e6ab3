package hpcc

import (
	"cmp"
	"math"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/randomaccess"
	"github.com/flopdeck/flopdeck/shared"
)

// budgetShare is HPCC's part of a preset's time.
const budgetShare = 0.8

// memoryShare is the most of the usable memory that HPL's matrix takes.
var memoryShare = map[string]float64{shared.Quick: 0.25, shared.Standard: 0.6, shared.Full: 0.8}

// limits keep the tests whose time does not follow from memory within a preset.
type limits struct{ randomAccess, latencyBandwidth float64 }

var originalLimits = limits{randomaccess.TimeBound, math.Inf(1)}

func limitsFor(r bench.Request) limits {
	if r.Preset == shared.Full {
		return originalLimits
	}
	return limits{min(r.Budget()/16, randomaccess.TimeBound), r.Budget() / 5}
}

// limitsAsked returns the original's for sizes that the user gave, unless a preset is named beside them.
func limitsAsked(r bench.Request) limits {
	if sizedByPreset(r) || r.Preset != "" {
		return limitsFor(r)
	}
	return originalLimits
}

func sizedByPreset(r bench.Request) bool { return r.HPL == nil && r.Options["n"] == "" }

// heedsPreset reports whether the preset has a part in what the tests do, and so belongs in the result.
func (list tests) heedsPreset(r bench.Request) bool {
	return sizedByPreset(r) || r.Preset != "" && slices.ContainsFunc(list, func(t test) bool { return t.limited })
}

// presetInput returns the largest problem with which all seven tests keep within the preset.
// A test that runs alone gets the same size, so its figure can stand beside that of a whole run.
func presetInput(r bench.Request, nb int, grid shared.Grid) *shared.HPLInput {
	share := cmp.Or(memoryShare[r.Preset], memoryShare[shared.Quick])
	n := bench.Largest(int(math.Sqrt(share*float64(r.Machine.Memory)/8)), func(n int) bool {
		in := defaultInput(n, nb, grid)
		plan := everyTest.plan(setup{r.Machine, in, sizesFor(in, r.Ranks), limitsFor(r)})
		return r.Fits(plan) && (r.Preset == shared.Full || plan.Seconds() <= budgetShare*r.Budget())
	})
	// Coarse steps keep the noise of the calibration from changing the problem with every run.
	step := max(bench.PowerOfTwo(n)/8, 1)
	if r.Preset == shared.Full {
		step = min(step, 256)
	}
	return defaultInput(max(n/step*step, smallestOrder(grid, r.Ranks), 256), nb, grid)
}

// smallestOrder returns the N from which the size rules give every test something to do.
func smallestOrder(grid shared.Grid, ranks int) int {
	return 1 + bench.Largest(1<<26, func(n int) bool {
		s := sizesWithin(8*n*n/(grid.P*grid.Q), ranks)
		return s.globalFFT < 2 || s.fft < 2
	})
}
