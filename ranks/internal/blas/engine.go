package blas

import (
	"math"

	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

// Engine holds a set of kernels and the buffers that they pack into, so that no call allocates.
type Engine struct {
	*kernel.Set
	// Between, if set, is called every few milliseconds of a long product with the flops done since
	// the last call. It may poll for messages and report progress, but not use the engine.
	Between func(flops float64)

	packedA, packedB, edge []float64
}

// NewEngine returns an engine for products whose result has up to about cols columns.
// Wider ones work too, but pack A more than once.
func NewEngine(arena *mem.Arena, set *kernel.Set, cols int) *Engine {
	width := roundUp(min(max(cols, 2*triangleBlock), set.NC), set.NR)
	return &Engine{
		Set:     set,
		packedA: mem.Make[float64](arena, set.MC*set.KC),
		packedB: mem.Make[float64](arena, set.KC*width),
		edge:    make([]float64, set.MC*set.NR),
	}
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// Axpy sets y += alpha·x.
func (e *Engine) Axpy(y []float64, alpha float64, x []float64) {
	e.Triad(y, alpha, x[:len(y)], y, false)
}

// Scal sets x *= alpha.
func (e *Engine) Scal(x []float64, alpha float64) { e.Scale(x, alpha, x, nil, false) }

// IndexOfMaxAbs returns the index of the first element of largest magnitude. x must not be empty.
func (e *Engine) IndexOfMaxAbs(x []float64) int {
	const stretch = 256
	start, largest := 0, -1.0
	for i := 0; i < len(x); i += stretch {
		if m := e.MaxAbs(x[i:min(i+stretch, len(x))]); m > largest {
			start, largest = i, m
		}
	}
	for i, v := range x[start:] {
		if math.Abs(v) == largest {
			return start + i
		}
	}
	return start // all are NaN
}
