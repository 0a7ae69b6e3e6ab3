package hpl

import (
	"math"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/lcg"
	"github.com/flopdeck/flopdeck/ranks/internal/lu"
)

const seed = 100

// generate fills in HPL's system: element (i, j) comes from value 1 + i + j·N of one stream,
// whatever the grid and the block size.
func generate(s *lu.Solver) {
	toFirstBlock, overOthers := lcg.Wide.Times(s.Rows.Global(0)), lcg.Wide.Times(s.Rows.Gap())
	for j := range s.A.Cols {
		state, column := toFirstBlock.Next(lcg.Wide.Times(s.Cols.Global(j)*s.N).Next(seed)), s.A.Col(j)
		for run := range s.Rows.Runs(s.N) {
			block := column[run.Local:][:run.Length]
			for i := range block {
				state = kernel.NextLCG(state)
				// In two halves, which rounds once too, because converting a uint64 takes a branch.
				block[i] = 0.5 - (float64(uint32(state>>32))*0x1p-32 + float64(uint32(state))*0x1p-64)
			}
			state = overOthers.Next(state)
		}
	}
}

// norms are those of the residual, of A without b, of the solution and of b.
type norms struct{ residual, a1, aInf, x1, xInf, bInf float64 }

func (n norms) scaledResidual(order int) float64 {
	if order == 0 {
		return 0
	}
	return n.residual / (bench.Eps * (n.aInf*n.xInf + n.bInf) * float64(order))
}

// check generates the system again, over the factors, and measures how well X solves it.
func check(s *lu.Solver, grid *dist.Grid) norms {
	generate(s)
	a, b := s.A.ColRange(0, len(s.X)), make([]float64, s.A.Rows)
	if s.Cols.Owns(s.N) {
		copy(b, s.A.Col(s.A.Cols-1))
	}
	largest := func(x []float64) float64 { return comm.AllreduceOne(grid.All, blas.NormInf(x), comm.Max) }
	summed := func(c *comm.Comm, x []float64) []float64 {
		comm.Allreduce(c, x, x, comm.Sum)
		return x
	}
	n := norms{bInf: largest(b), xInf: largest(s.X)}
	for _, x := range s.X {
		n.x1 += math.Abs(x)
	}
	n.x1 = comm.AllreduceOne(grid.InRow, n.x1, comm.Sum)
	rows, cols := a.AbsSums()
	n.aInf, n.a1 = largest(summed(grid.InRow, rows)), largest(summed(grid.InCol, cols))
	a.AddProduct(b, -1, s.X)
	n.residual = largest(summed(grid.InRow, b))
	return n
}
