package bench

import (
	"math/rand/v2"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/lcg"
)

// ProductCheck judges a matrix product by applying it to a random vector: C·x must be A·(B·x).
type ProductCheck struct {
	x, want []float64
	// scale is one rounding error of the largest sum that could occur.
	scale float64
}

// NewProductCheck returns the check of a·b, which needs neither of them afterwards.
func NewProductCheck(a, b blas.Matrix) ProductCheck {
	c := ProductCheck{x: make([]float64, b.Cols), want: make([]float64, a.Rows)}
	lcg.Fill(c.x, 0.5, 1, rand.Uint64()) // no entry of C may go unseen behind a tiny weight
	bx := make([]float64, b.Rows)
	b.AddProduct(bx, 1, c.x)
	a.AddProduct(c.want, 1, bx)
	c.scale = Eps * a.NormInf() * b.NormInf()
	return c
}

// Residual returns the scaled error of a product, which must stay below [Threshold].
func (c ProductCheck) Residual(product blas.Matrix) float64 {
	difference := slices.Clone(c.want)
	product.AddProduct(difference, -1, c.x)
	return blas.NormInf(difference) / c.scale
}
