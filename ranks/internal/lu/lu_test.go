package lu_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/lcg"
	"github.com/flopdeck/flopdeck/ranks/internal/lu"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/team"
	"github.com/flopdeck/flopdeck/shared"
)

// check solves a random system whose diagonal is zero, so that it cannot be done without pivoting.
func check(t *testing.T, grid *dist.Grid, random *rand.Rand, o lu.Options) {
	t.Helper()
	system := mat.NewDense(o.N, o.N+1, nil)
	system.Apply(func(i, j int, _ float64) float64 {
		if i == j && o.N > 1 {
			return 0
		}
		return random.NormFloat64()
	}, system)
	var want mat.VecDense
	if err := want.SolveVec(system.Slice(0, o.N, 0, o.N), system.ColView(o.N)); err != nil {
		t.Error(err)
	}

	var arena mem.Arena
	defer arena.Release()
	threads := team.New(1+random.IntN(3), false, nil)
	defer threads.Close()
	s := lu.New(&arena, kernel.Best(), threads, grid, o)
	for j := range s.A.Cols {
		for i := range s.A.Rows {
			*s.A.At(i, j) = system.At(s.Rows.Global(i), s.Cols.Global(j))
		}
	}
	s.Solve()
	for j, x := range s.X {
		if expected := want.AtVec(s.Cols.Global(j)); !(math.Abs(x-expected) <= 1e-8*mat.Norm(&want, math.Inf(1))) {
			t.Errorf("%+v at %v: x[%d] = %v, want %v", o, grid.Me, s.Cols.Global(j), x, expected)
			return
		}
	}
}

func TestEveryVariantSolvesOnEveryGrid(t *testing.T) {
	shapes := []shared.Grid{{P: 1, Q: 1}, {P: 2, Q: 1}, {P: 1, Q: 3}, {P: 3, Q: 2}, {P: 1, Q: 2}, {P: 2, Q: 2}, {P: 5, Q: 1}, {P: 1, Q: 7}, {P: 2, Q: 5}}
	for _, shape := range commtest.Effort(shapes, shapes[:4]) {
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			setup := commtest.Fastest()
			setup.NoEager = true
			setup.Run(t, shape.P*shape.Q, func(c *comm.Comm) {
				grid, random := dist.NewGrid(c, shape, c.Rank(), false), rand.New(rand.NewPCG(uint64(shape.P), uint64(shape.Q)))
				for variant := range 6 * 4 {
					check(t, grid, random, lu.Options{
						N: 1 + random.IntN(70), NB: 1 + random.IntN(17), PFact: random.IntN(3), RFact: random.IntN(3),
						NBMin: 1 + random.IntN(5), NDiv: 2 + random.IntN(3), Bcast: variant % 6, Depth: variant / 6,
						Swap: random.IntN(3), SwapColumns: random.IntN(20),
					})
				}
				check(t, grid, random, lu.Options{N: 5, NB: 1000, NBMin: 4, NDiv: 2, Depth: 1000})
			})
		})
	}
}

// Wide panels take the blocked paths: products in several slices, and U in stretches.
func TestWidePanels(t *testing.T) {
	if testing.Short() {
		t.Skip("no smaller system takes those paths")
	}
	for _, shape := range []shared.Grid{{P: 1, Q: 2}, {P: 2, Q: 1}} {
		commtest.Run(t, 2, func(c *comm.Comm) {
			check(t, dist.NewGrid(c, shape, c.Rank(), false), rand.New(rand.NewPCG(1, 1)),
				lu.Options{N: 1101, NB: 520, PFact: 2, RFact: 1, NBMin: 4, NDiv: 2, Bcast: 1, Depth: 1, Swap: 1})
		})
	}
}

// Enough columns for several threads to take blocks while the first factors the next panel.
func TestThreadsShareTheUpdate(t *testing.T) {
	for _, shape := range []shared.Grid{{P: 1, Q: 1}, {P: 1, Q: 2}, {P: 2, Q: 2}} {
		commtest.Run(t, shape.P*shape.Q, func(c *comm.Comm) {
			grid, random := dist.NewGrid(c, shape, c.Rank(), false), rand.New(rand.NewPCG(3, 3))
			for variant := range commtest.Effort(6, 3) {
				check(t, grid, random, lu.Options{N: 301, NB: 23, PFact: 2, RFact: 1, NBMin: 4, NDiv: 2, Bcast: variant, Depth: variant % 3})
			}
		})
	}
}

// The difference between the two rates is what profiling costs HPL. They alternate, so that both meet the same noise.
func BenchmarkSolve(b *testing.B) {
	const n = 3000
	best := map[bool]float64{}
	for i := range 2 * b.N {
		profiled, setup := i%2 == 1, commtest.Fastest()
		setup.Spin = true
		setup.Run(b, 2, func(c *comm.Comm) {
			var arena mem.Arena
			defer arena.Release()
			s := lu.New(&arena, kernel.Best(), nil, dist.NewGrid(c, shared.Grid{P: 1, Q: 2}, c.Rank(), false),
				lu.Options{N: n, NB: 128, PFact: 2, RFact: 1, NBMin: 4, NDiv: 2, Bcast: 1, Depth: 1})
			lcg.Fill(s.A.Data, -1, 1, uint64(c.Rank()))
			if profiled {
				c.Monitor().StartProfile()
				c.Benchmark("HPL")
			}
			c.Barrier()
			start := time.Now()
			s.Solve()
			if c.Barrier(); c.Rank() == 0 {
				best[profiled] = max(best[profiled], 2.0/3*n*n*n/float64(time.Since(start)))
			}
		})
	}
	b.ReportMetric(best[false], "GFlop/s")
	b.ReportMetric(best[true], "profiled-GFlop/s")
}
