package gemm

import (
	"math/rand/v2"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/lcg"
)

// checker judges a product by applying it to a random vector: C·x must be A·(B·x).
type checker struct {
	x, want []float64
	// scale is one rounding error of the largest sum that could occur.
	scale float64
}

func newChecker(a, b blas.Matrix) checker {
	c := checker{x: make([]float64, b.Cols), want: make([]float64, a.Rows)}
	lcg.Fill(c.x, 0.5, 1, rand.Uint64()) // no entry of C may go unseen behind a tiny weight
	bx := make([]float64, b.Rows)
	b.AddProduct(bx, 1, c.x)
	a.AddProduct(c.want, 1, bx)
	c.scale = bench.Eps * a.NormInf() * b.NormInf()
	return c
}

func (c checker) residual(product blas.Matrix) float64 {
	difference := slices.Clone(c.want)
	product.AddProduct(difference, -1, c.x)
	return blas.NormInf(difference) / c.scale
}
