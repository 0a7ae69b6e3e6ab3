// Package summa multiplies matrices that are spread over a grid of ranks: C = alpha·A·B + beta·C, in the five
// ways that Elemental has. Each is in a file of its own, under its equation.
//
// A panel's name ends in its distribution, and has a T if it is held transposed. D1 is a rank's own term of the sum for C1.
package summa

import (
	"iter"

	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared/replay"
)

// Matrix is how the operands lie.
type Matrix = dist.Matrix[dist.MC, dist.MR]

// Variant names an algorithm.
type Variant string

// The variants. Cannon needs a square grid whose side divides k, and leaves A and B shifted.
const (
	StationaryA Variant = "stationary-a"
	StationaryB Variant = "stationary-b"
	StationaryC Variant = "stationary-c"
	Dot         Variant = "dot"
	Cannon      Variant = "cannon"
)

// Choose returns the variant that moves the least data: the one that leaves the largest matrix in place.
func Choose(m, n, k int) Variant {
	switch {
	case k >= 10*m && k >= 10*n:
		return Dot
	case m <= n && k >= 2*m:
		return StationaryB
	case n <= m && k >= 2*n:
		return StationaryA
	default:
		return StationaryC
	}
}

// Phase is a part of one step of stationary C.
type Phase int

// The phases, in their order.
const (
	GatherA Phase = iota
	GatherB
	Multiply
)

// Product is one multiplication, and what it runs with.
type Product struct {
	Alpha, Beta float64
	A, B, C     Matrix
	// NB is the width of a panel.
	NB    int
	Grid  *dist.Grid
	Mover *dist.Mover
	Local *blas.Crew
	// Progress, if set, is called about every millisecond with the flops done since the last call.
	Progress func(flops float64)
	// After, if set, is called when stationary C has finished a phase with a panel of some width.
	// Without it, the phases overlap.
	After func(phase Phase, width int)
}

// Prepare allocates the panels of a variant, and returns the function that multiplies.
func (p *Product) Prepare(arena *mem.Arena, v Variant) func() {
	if v == StationaryC && p.After == nil {
		return p.scene(replay.GemmScene+string(v)+replay.Overlapped, p.overlapped(arena))
	}
	p.Local.Report(p.progress)
	add := map[Variant]func(*mem.Arena) func(){
		StationaryA: p.stationaryA, StationaryB: p.stationaryB, StationaryC: p.stationaryC, Dot: p.dot, Cannon: p.cannon,
	}[v](arena)
	return p.scene(replay.GemmScene+string(v), func() {
		p.Local.ScaleMatrix(p.C.Local, p.Beta)
		add()
	})
}

// scene puts a product between the marks that a replay finds it by.
func (p *Product) scene(name string, multiply func()) func() {
	m, n, k := p.shape()
	return func() {
		p.mark(name, p.Grid.All.Rank(), p.Grid.P, p.Grid.Q, m, n, k, p.NB)
		multiply()
		p.mark(replay.End)
	}
}

// mark begins a step of a replay.
func (p *Product) mark(step string, values ...int) { p.Grid.All.Mark(step, values...) }

// panels yields the bounds of the stretches of at most width into which n indices fall.
func panels(n, width int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; from < n; from += width {
			if !yield(from, min(from+width, n)) {
				return
			}
		}
	}
}

func (p *Product) progress(flops float64) {
	if p.Progress != nil {
		p.Progress(flops)
	}
}

func (p *Product) shape() (m, n, k int) { return p.C.Rows(), p.C.Cols(), p.A.Cols() }
