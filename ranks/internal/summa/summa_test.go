package summa_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/lcg"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/summa"
	"github.com/flopdeck/flopdeck/shared"
)

// inPhases stands for stationary C with each phase timed, and so without overlap.
const inPhases summa.Variant = "in phases"

func TestEveryVariantGivesTheSerialProduct(t *testing.T) {
	for _, shape := range []shared.Grid{{P: 1, Q: 1}, {P: 1, Q: 2}, {P: 3, Q: 1}, {P: 2, Q: 2}, {P: 2, Q: 3}, {P: 4, Q: 2}, {P: 3, Q: 3}} {
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			commtest.Run(t, shape.P*shape.Q, func(c *comm.Comm) {
				g, random := dist.NewGrid(c, shape, c.Rank(), true), rand.New(rand.NewPCG(7, 7))
				for _, v := range []summa.Variant{summa.StationaryA, summa.StationaryB, summa.StationaryC, inPhases, summa.Dot} {
					checkProduct(t, g, v, 1, 1, 1, 128)
					for range 3 {
						checkProduct(t, g, v, 1+random.IntN(50), 1+random.IntN(50), 1+random.IntN(50), 1+random.IntN(12))
					}
				}
				if shape.P == shape.Q {
					checkProduct(t, g, summa.Cannon, 31, 2, 7*shape.P, 1)
					checkProduct(t, g, summa.Cannon, 2, 400, 150*shape.P, 1)
				}
			})
		})
	}
}

// These shapes overflow the mover's buffers, and dot's tile and depth.
func TestProductsThatGoInPieces(t *testing.T) {
	commtest.Run(t, 2, func(c *comm.Comm) {
		g := dist.NewGrid(c, shared.Grid{P: 1, Q: 2}, c.Rank(), true)
		checkProduct(t, g, inPhases, 30_001, 3, 41, 64)
		checkProduct(t, g, summa.StationaryC, 9001, 50, 1301, 601)
		checkProduct(t, g, summa.Dot, summa.DotTile+1, 3, 2*summa.DotDepth+3, 1)
		checkProduct(t, g, summa.Dot, 3, summa.DotTile+1, 5, 1)
	})
}

func checkProduct(t *testing.T, g *dist.Grid, v summa.Variant, m, n, k, nb int) {
	t.Helper()
	var arena mem.Arena
	defer arena.Release()
	mover := dist.NewMover(&arena, g, max(m, n, k))
	random := func(rows, cols int, seed uint64) (dist.Matrix[dist.Circ, dist.Circ], summa.Matrix) {
		whole, spread := dist.New[dist.Circ, dist.Circ](&arena, g, rows, cols), dist.New[dist.MC, dist.MR](&arena, g, rows, cols)
		lcg.Fill(whole.Local.Data, -1, 1, seed)
		mover.Spread(spread, whole)
		return whole, spread
	}
	crew := blas.NewCrew(&arena, kernel.Best(), nil, blas.Limits{Rows: m, Depth: k})
	p := summa.Product{Alpha: -0.5, Beta: []float64{1, 0, 0.3}[(m+n)%3], NB: nb, Grid: g, Mover: mover, Local: crew}
	if v == inPhases {
		v, p.After = summa.StationaryC, func(summa.Phase, int) {}
	}
	var a, b, c dist.Matrix[dist.Circ, dist.Circ]
	a, p.A = random(m, k, 1)
	b, p.B = random(k, n, 2)
	c, p.C = random(m, n, 3)
	p.Prepare(&arena, v)()

	got := dist.New[dist.Circ, dist.Circ](&arena, g, m, n)
	mover.Collect(got, p.C)
	for j := range c.Local.Cols {
		floats.Scale(p.Beta, c.Local.Col(j))
		if a.Local.AddProduct(c.Local.Col(j), p.Alpha, b.Local.Col(j)); !floats.EqualApprox(got.Local.Col(j), c.Local.Col(j), 1e-11) {
			t.Errorf("%s, %d x %d x %d with panels of %d: column %d is wrong", v, m, n, k, nb, j)
			return
		}
	}
}

func TestNoVariantAllocatesWhileItMultiplies(t *testing.T) {
	const n = 40
	commtest.Run(t, 1, func(c *comm.Comm) {
		var arena mem.Arena
		defer arena.Release()
		g := dist.NewGrid(c, shared.Grid{P: 1, Q: 1}, 0, true)
		square := func() summa.Matrix { return dist.New[dist.MC, dist.MR](&arena, g, n, n) }
		for _, v := range []summa.Variant{summa.StationaryA, summa.StationaryB, summa.StationaryC, inPhases, summa.Dot, summa.Cannon} {
			p := summa.Product{
				Alpha: 1, A: square(), B: square(), C: square(), NB: 16, Grid: g, Mover: dist.NewMover(&arena, g, n),
				Local: blas.NewCrew(&arena, kernel.Best(), nil, blas.Limits{Rows: n, Depth: n}),
			}
			prepared := v
			if v == inPhases {
				prepared, p.After = summa.StationaryC, func(summa.Phase, int) {}
			}
			if allocations := testing.AllocsPerRun(10, p.Prepare(&arena, prepared)); allocations > 0 {
				t.Errorf("%s allocates %v times", v, allocations)
			}
		}
	})
}

func TestEntriesAreDealtOneAtATime(t *testing.T) {
	commtest.Run(t, 6, func(c *comm.Comm) {
		var arena mem.Arena
		defer arena.Release()
		g := dist.NewGrid(c, shared.Grid{P: 2, Q: 3}, c.Rank(), true)
		whole, spread := dist.New[dist.Circ, dist.Circ](&arena, g, 5, 7), dist.New[dist.MC, dist.MR](&arena, g, 5, 7)
		for i := range whole.Local.Data {
			whole.Local.Data[i] = float64(10*(i%5) + i/5)
		}
		dist.NewMover(&arena, g, 5).Spread(spread, whole)
		if want := []float64{11, 31, 14, 34}; c.Rank() == 3 && !floats.Equal(spread.Local.Data, want) {
			t.Errorf("rank 3 holds %v, want %v", spread.Local.Data, want)
		}
	})
}

func TestChoose(t *testing.T) {
	for shape, want := range map[[3]int]summa.Variant{
		{10, 10, 100}: summa.Dot, {10, 10, 99}: summa.StationaryB, {10, 500, 20}: summa.StationaryB,
		{500, 10, 20}: summa.StationaryA, {500, 10, 19}: summa.StationaryC, {3000, 3000, 1000}: summa.StationaryC,
	} {
		if got := summa.Choose(shape[0], shape[1], shape[2]); got != want {
			t.Errorf("%v: %s, want %s", shape, got, want)
		}
	}
}
