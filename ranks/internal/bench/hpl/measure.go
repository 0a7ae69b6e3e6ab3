package hpl

import (
	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/lu"
)

// Flops returns the operations that a solve of order n counts for.
func Flops(n int) float64 { return flops(n) }

// Measure solves one system on a grid, and records nothing. It returns the GFlop/s, and whether the solution is right.
func Measure(e *bench.Env, grid *dist.Grid, o lu.Options) (gflops float64, passed bool) {
	defer e.Arena.Release()
	solver := lu.New(e.Arena, e.Kernels, e.Team, grid, o)
	generate(solver)
	grid.All.Barrier()
	seconds := comm.AllreduceOne(grid.All, bench.Timed(solver.Solve), comm.Max)
	return flops(o.N) / seconds / 1e9, check(solver, grid).scaledResidual(o.N) < bench.Threshold
}
