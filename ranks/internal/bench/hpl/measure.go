package hpl

import (
	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/lu"
	"github.com/flopdeck/flopdeck/shared"
)

// Usual returns a grid of all of some ranks, and options that suit a system of order n on it.
func Usual(n, ranks int) (shared.Grid, lu.Options) {
	// Each column of the grid gets several blocks, in whole tiles of any kernel.
	const tiles = 48
	grid := shared.SquarestGrid(ranks)
	nb := tiles * min(max(n/(4*tiles*grid.Q), 1), 4)
	return grid, sweep(UsualInput(n, min(nb, n), grid))[0]
}

// Measure solves one system on a grid, and records nothing. It returns the GFlop/s, and whether the solution is right.
func Measure(e *bench.Env, grid *dist.Grid, o lu.Options) (gflops float64, passed bool) {
	defer e.Arena.Release()
	solver := lu.New(e.Arena, e.Kernels, e.Team, grid, o)
	generate(solver)
	grid.All.Barrier()
	seconds := comm.AllreduceOne(grid.All, bench.Timed(solver.Solve), comm.Max)
	return Flops(o.N) / seconds / 1e9, check(solver, grid).scaledResidual(o.N) < bench.Threshold
}
