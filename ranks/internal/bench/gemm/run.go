package gemm

import (
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/lcg"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/summa"
	"github.com/flopdeck/flopdeck/shared"
)

// run goes through the steps of Elemental's example. Rank 0's clock counts.
func (p problem) run(e *bench.Env) {
	grid := dist.NewGrid(e.World, p.grid, e.World.Rank(), true)
	all, crew := grid.All, blas.NewCrew(e.Arena, e.Kernels, e.Team, blas.Limits{Rows: p.m, Depth: p.k})
	done := 0.0
	progress := func(flops float64) {
		done += flops
		e.Live.Advance(done / (p.flops() + p.flops()/float64(all.Size())))
	}
	crew.Report(progress)

	// The whole matrices have an arena of their own, to be freed as soon as they have been spread.
	var (
		wholes   mem.Arena
		a, b     blas.Matrix
		check    bench.ProductCheck
		residual float64
	)
	defer wholes.Release()
	all.Phase("sequential")
	if all.Rank() == 0 {
		a, b = blas.New(&wholes, p.m, p.k), blas.New(&wholes, p.k, p.n)
		lcg.Fill(b.Data, -1, 1, lcg.Fill(a.Data, -1, 1, 1))
		check = bench.NewProductCheck(a, b)
		residual = p.sequential(e, crew, a, b, check)
	}
	e.SetReal("Gemm_RootWait", bench.Timed(all.Barrier))
	all.Phase("spread")
	a, copyA := populate(&wholes, a)
	b, copyB := populate(&wholes, b)
	e.SetReal("Gemm_Populate", copyA+copyB)

	product := summa.Product{
		Alpha: 1, NB: p.nb, Grid: grid, Local: crew, Progress: progress, Mover: dist.NewMover(e.Arena, grid, max(p.m, p.n, p.k)),
		A: dist.New[dist.MC, dist.MR](e.Arena, grid, p.m, p.k),
		B: dist.New[dist.MC, dist.MR](e.Arena, grid, p.k, p.n),
		C: dist.New[dist.MC, dist.MR](e.Arena, grid, p.m, p.n),
	}
	all.Barrier()
	e.SetReal("Gemm_Spread", bench.Timed(func() {
		product.Mover.Spread(product.A, dist.OnRoot(grid, p.m, p.k, a))
		product.Mover.Spread(product.B, dist.OnRoot(grid, p.k, p.n, b))
		product.C.Local.Zero()
		all.Barrier()
	}))
	wholes.Release()

	all.Phase("multiply")
	p.distributed(e, &product)
	all.Phase("gather")

	c := dist.New[dist.Circ, dist.Circ](&wholes, grid, p.m, p.n)
	all.Barrier()
	e.SetReal("Gemm_Gather", bench.Timed(func() {
		product.Mover.Collect(c, product.C)
		all.Barrier()
	}))
	all.Phase("check")
	if all.Rank() == 0 {
		residual = max(residual, check.Residual(c.Local))
		e.SetReal("Gemm_Residual", residual)
		e.Judge(bench.Verdict(residual < bench.Threshold))
	}
}

// sequential multiplies on this rank alone, and returns the residual.
func (p problem) sequential(e *bench.Env, crew *blas.Crew, a, b blas.Matrix, check bench.ProductCheck) float64 {
	var arena mem.Arena
	defer arena.Release()
	c := blas.New(&arena, p.m, p.n)
	seconds := bench.Timed(func() { crew.Gemm(1, a, b, 0, c) })
	e.SetReal("Gemm_SequentialTime", seconds)
	e.SetReal("Gemm_SequentialGflops", p.flops()/seconds/1e9)
	return check.Residual(c)
}

// populate copies a matrix to new memory and returns the time. It gives up the original as it goes,
// off the clock, so that there are never two.
func populate(arena *mem.Arena, original blas.Matrix) (duplicate blas.Matrix, seconds float64) {
	const piece = 2 << 20
	duplicate = original
	duplicate.Data = mem.Untouched[float64](arena, len(original.Data))
	for i := 0; i < len(original.Data); i += piece {
		part := original.Data[i:min(i+piece, len(original.Data))]
		seconds += bench.Timed(func() { copy(duplicate.Data[i:], part) })
		mem.Discard(part)
	}
	return duplicate, seconds
}

func (p problem) distributed(e *bench.Env, product *summa.Product) {
	all := product.Grid.All
	var lap time.Time
	if p.instrumented {
		panels, number := e.Record("panels", p.panels()), 0
		rows, cols := float64(product.C.Local.Rows), float64(product.C.Local.Cols)
		product.Beta = 1 // C is cleared below, ahead of the first panel's clock
		var t [summa.Multiply + 1]float64
		product.After = func(phase summa.Phase, width int) {
			all.Barrier()
			if t[phase] = clock.Since(lap).Seconds(); phase == summa.Multiply {
				number++
				w := float64(width)
				panels.Add("", shared.Int(number), shared.Int(width),
					shared.Real(t[summa.GatherA]), shared.Real(8*rows*w/t[summa.GatherA]/1e6),
					shared.Real(t[summa.GatherB]), shared.Real(8*w*cols/t[summa.GatherB]/1e6),
					shared.Real(t[summa.Multiply]), shared.Real(2*rows*cols*w/t[summa.Multiply]/1e9))
			}
			lap = clock.Now()
		}
	}
	multiply := product.Prepare(e.Arena, p.variant)
	all.Barrier()
	seconds := bench.Timed(func() {
		if p.instrumented {
			product.C.Local.Zero()
		}
		lap = clock.Now()
		multiply()
		all.Barrier()
	})
	e.SetReal("Gemm_time", seconds)
	e.SetReal("Gemm_Gflops", p.flops()/seconds/1e9)
}
