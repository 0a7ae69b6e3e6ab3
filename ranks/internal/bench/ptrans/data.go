package ptrans

import (
	"math"

	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/lcg"
)

// Element (i, j) of a matrix comes from value 1 + i + j·n of a generator modulo 2^31.
var generator = lcg.Step{Mul: 1103515245, Add: 12345}

const seedA, seedC = 100, 200

func entry(state uint64) float64 { return 1 - float64(int32(state&(1<<31-1)))*0x1p-30 }

// layout is a rank's share of an n x n matrix.
type layout struct {
	n          int
	rows, cols dist.Axis
}

// walker yields a rank's entries of one column after another, of a matrix or of its transpose.
type walker struct {
	layout
	seed                            uint64
	down, across, toFirst, overRest lcg.Step
}

func (l layout) walk(seed uint64, transposed bool) walker {
	w := walker{layout: l, seed: generator.Next(seed), down: generator, across: generator.Times(l.n)}
	if transposed {
		w.down, w.across = w.across, w.down
	}
	w.toFirst, w.overRest = w.down.Times(l.rows.Global(0)), w.down.Times(l.rows.Gap())
	return w
}

// column writes this rank's entries of local column j.
func (w *walker) column(dst []float64, j int) {
	state, down := w.toFirst.Next(w.across.Times(w.cols.Global(j)).Next(w.seed)), w.down
	for run := range w.rows.Runs(w.n) {
		block := dst[run.Local:][:run.Length]
		for i := range block {
			block[i], state = entry(state), down.Next(state)
		}
		state = w.overRest.Next(state)
	}
}

func (l layout) generate(m blas.Matrix, seed uint64) {
	w := l.walk(seed, false)
	for j := range m.Cols {
		w.column(m.Col(j), j)
	}
}

// compare returns the largest error in this rank's part of C + Aᵀ, and the largest expected entry.
func (l layout) compare(c blas.Matrix) (wrong, largest float64) {
	before, added := l.walk(seedC, false), l.walk(seedA, true)
	x, y := make([]float64, c.Rows), make([]float64, c.Rows)
	for j := range c.Cols {
		before.column(x, j)
		added.column(y, j)
		for i, got := range c.Col(j) {
			want := x[i] + y[i]
			if got != want {
				wrong = max(wrong, math.Abs(got-want))
			}
			if math.Abs(want) > largest {
				largest = math.Abs(want)
			}
		}
	}
	return wrong, largest
}
