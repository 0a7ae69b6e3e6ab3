package ladder

import (
	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/flopdeck/flopdeck/ranks/internal/blas"
)

// rung is one way to add a·b to c, for square matrices.
type rung struct {
	key, label, about string
	// slowness is about how many times longer it takes than the blocked kernel. It serves the progress bar only.
	slowness float64
	multiply func(e *blas.Engine, a, b, c blas.Matrix)
}

var rungs = []rung{
	{"Naive", "Naive", "Three loops in plain Go, the innermost along a row of A, whose elements lie far apart.", 60, naive},
	{"Reordered", "Reordered", "The same loops with the innermost down a column, whose elements are neighbours.", 20, reordered},
	{"Gonum", "Gonum", "Gonum's Dgemm, which works on blocks of 64 × 64, held to one core.", 12, byGonum},
	{"Vector", "Vector", "The reordered loops with the innermost in vector instructions, but without blocks.", 8, vector},
	{"Blocked", "Blocked", "flopdeck's Gemm: vector instructions on a tile in registers, fed from packed blocks in the caches.", 1, blocked},
}

func naive(_ *blas.Engine, a, b, c blas.Matrix) {
	for i := range c.Rows {
		for j := range c.Cols {
			sum := 0.0
			for p, factor := range b.Col(j) {
				sum += a.Data[i+p*a.Stride] * factor
			}
			*c.At(i, j) += sum
		}
	}
}

func reordered(_ *blas.Engine, a, b, c blas.Matrix) {
	for j := range c.Cols {
		a.AddProduct(c.Col(j), 1, b.Col(j))
	}
}

// byGonum hands Gonum one of its own blocks at a time, as it would spread more over all cores.
// It stores by rows, so it is asked for the transpose, B'·A'.
func byGonum(_ *blas.Engine, a, b, c blas.Matrix) {
	const block = 64
	n := c.Rows
	for j := 0; j < n; j += block {
		for i := 0; i < n; i += block {
			for p := 0; p < n; p += block {
				gonum.Implementation{}.Dgemm(gonumblas.NoTrans, gonumblas.NoTrans, min(block, n-j), min(block, n-i), min(block, n-p),
					1, b.Data[p+j*b.Stride:], b.Stride, a.Data[i+p*a.Stride:], a.Stride, 1, c.Data[i+j*c.Stride:], c.Stride)
			}
		}
	}
}

func vector(e *blas.Engine, a, b, c blas.Matrix) {
	for j := range c.Cols {
		for p, factor := range b.Col(j) {
			e.Axpy(c.Col(j), factor, a.Col(p))
		}
	}
}

func blocked(e *blas.Engine, a, b, c blas.Matrix) { e.Gemm(1, a, b, 1, c) }
