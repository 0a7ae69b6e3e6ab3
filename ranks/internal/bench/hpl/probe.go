package hpl

import (
	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/lcg"
	"github.com/flopdeck/flopdeck/ranks/internal/lu"
	"github.com/flopdeck/flopdeck/shared"
)

// A probe eliminates the first panels of a system, and times some of them.
type probe struct {
	lu.Options
	grid shared.Grid
	// The timed panels follow the skipped ones. With none skipped, they are a whole solve.
	skipped, timed, panels int
	// side, unless it is 0, is that of a matrix that each rank also updates without any other work.
	side int
}

// laps holds the seconds of a probe's skipped panels, of its timed ones, and of its bare update.
type laps struct{ skipped, timed, update float64 }

// columns returns how many columns so many panels have.
func (p probe) columns(panels int) int { return min(panels*p.NB, p.N) }

// flops returns those of the panels from one up to another.
func (p probe) flops(from, to int) float64 {
	return Flops(p.N-p.columns(from)) - Flops(p.N-p.columns(to))
}

// depth is the inner size of the bare update.
func (p probe) depth() int { return min(p.NB, p.N) }

func (p probe) updateFlops() float64 { return 2 * float64(p.side*p.side*p.depth()) }

// expected estimates the seconds of both parts, with their setting up.
func (p probe) expected(m bench.Machine) (eliminating, updating float64) {
	const barriers = 1e-4
	update := bench.Work{Flops: p.updateFlops(), Fresh: float64(8 * p.side * p.side), Shared: true}
	return barriers + expectedSeconds(m, p.grid, p.Options, p.columns(p.panels)), m.Seconds(update, ranksOf(p.grid))
}

// run returns this rank's times.
func (p probe) run(e *bench.Env, grid *dist.Grid) (l laps) {
	defer grid.All.Phase("")
	if l.skipped, l.timed = p.eliminate(e, grid); p.side > 0 {
		l.update = p.update(e, grid)
	}
	return l
}

func (p probe) eliminate(e *bench.Env, grid *dist.Grid) (skipped, timed float64) {
	defer e.Arena.Release()
	solver := lu.New(e.Arena, e.Kernels, e.Team, grid, p.Options)
	grid.All.Phase("generate")
	generate(solver)
	grid.All.Barrier()
	if p.skipped == 0 {
		return 0, bench.Timed(solver.Solve)
	}
	start := clock.Now()
	solver.Eliminated = func(columns int) {
		switch columns {
		case p.columns(p.skipped):
			skipped = clock.Since(start).Seconds()
		case p.columns(p.skipped + p.timed):
			timed = clock.Since(start).Seconds() - skipped
		}
	}
	solver.Eliminate(p.panels)
	return skipped, timed
}

func (p probe) update(e *bench.Env, grid *dist.Grid) float64 {
	defer e.Arena.Release()
	l, u, rest := blas.New(e.Arena, p.side, p.depth()), blas.New(e.Arena, p.depth(), p.side), blas.New(e.Arena, p.side, p.side)
	lcg.Fill(u.Data, -0.5, 0.5, lcg.Fill(l.Data, -0.5, 0.5, seed))
	crew := blas.NewCrew(e.Arena, e.Kernels, e.Team, blas.Limits{Rows: p.side, Depth: p.depth()})
	grid.All.Phase("update")
	grid.All.Barrier()
	return bench.Timed(func() { crew.Gemm(-1, l, u, 1, rest) })
}
