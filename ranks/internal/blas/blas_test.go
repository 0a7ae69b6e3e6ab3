package blas_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"

	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel/kerneltest"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/team"
)

// randomMatrix has gaps between its columns, which the comparisons cover too.
func randomMatrix(random *rand.Rand, rows, cols int) blas.Matrix {
	stride := rows + 1 + random.IntN(3)
	m := blas.Matrix{Rows: rows, Cols: cols, Stride: stride, Data: make([]float64, stride*(cols+1))}
	for i := range m.Data {
		m.Data[i] = random.Float64() - 0.5
	}
	return m
}

func newEngine(tb testing.TB, set *kernel.Set, order int) *blas.Engine {
	var arena mem.Arena
	tb.Cleanup(arena.Release)
	return blas.NewEngine(&arena, set, order)
}

// eachShape adds plain Go with every vector set's tile, so the frame is tested with tiles that this CPU lacks.
func eachShape(t *testing.T, body func(*testing.T, *kernel.Set)) {
	kerneltest.Each(t, body)
	for _, set := range kernel.All() {
		if !set.Runnable {
			t.Run("tile of "+set.Name, func(t *testing.T) { body(t, kernel.Portable(set.MR, set.NR)) })
		}
	}
}

// Gonum is row-major, so it sees every matrix here as its transpose.
var reference gonum.Implementation

func newCrew(tb testing.TB, set *kernel.Set, threads int, most blas.Limits) *blas.Crew {
	var arena mem.Arena
	tb.Cleanup(arena.Release)
	members := team.New(threads, false, nil)
	tb.Cleanup(members.Close)
	return blas.NewCrew(&arena, set, members, most)
}

// deal returns the columns of m dealt to some parts in turn.
func deal(random *rand.Rand, m blas.Matrix, count int) blas.Factor {
	parts := make([]blas.Matrix, count)
	for i := range parts {
		parts[i] = randomMatrix(random, m.Rows, (m.Cols-i+count-1)/count)
	}
	for j := range m.Cols {
		copy(parts[j%count].Col(j/count), m.Col(j))
	}
	return blas.Dealt(parts)
}

func TestEveryFormOfProductMatchesGonum(t *testing.T) {
	eachShape(t, func(t *testing.T, set *kernel.Set) {
		random := rand.New(rand.NewPCG(1, 1))
		roomy, tight := newCrew(t, set, 1, blas.Limits{Rows: 300, Depth: 1000}), newCrew(t, set, 3, blas.Limits{Rows: 30, Depth: 10})
		forms := map[string]func(alpha float64, a, b blas.Matrix, beta float64, c blas.Matrix){
			"one engine": roomy.Engine.Gemm, "one thread": roomy.Gemm, "three threads beyond their limits": tight.Gemm,
			"dealt": func(alpha float64, a, b blas.Matrix, beta float64, c blas.Matrix) {
				bT := randomMatrix(random, b.Cols, b.Rows)
				roomy.SetTransposed(bT, b)
				roomy.Product(alpha, deal(random, a, 1+random.IntN(5)), deal(random, bT, 1+random.IntN(5)), beta, c)
			},
		}
		shapes := [][3]int{{0, 3, 3}, {3, 0, 3}, {5, 5, 0}, {205, 9, 2*set.KC + 1}, {30, 1100, 20}, {13, set.NC + 1, set.KC}}
		for range 90 {
			shapes = append(shapes, [3]int{1 + random.IntN(70), 1 + random.IntN(70), 1 + random.IntN(30)})
		}
		for _, name := range slices.Sorted(maps.Keys(forms)) {
			for i, shape := range shapes {
				m, n, k := shape[0], shape[1], shape[2]
				alpha, beta := random.NormFloat64(), []float64{0, 1, -0.7}[i%3]
				a, b, c := randomMatrix(random, m, k), randomMatrix(random, k, n), randomMatrix(random, m, n)
				want := slices.Clone(c.Data)
				reference.Dgemm(gonumblas.NoTrans, gonumblas.NoTrans, n, m, k, alpha, b.Data, b.Stride, a.Data, a.Stride, beta, want, c.Stride)
				if beta == 0 && m*n > 0 {
					*c.At(0, 0), *c.At(m-1, n-1) = math.NaN(), math.NaN()
				}
				if forms[name](alpha, a, b, beta, c); !floats.EqualApprox(c.Data, want, 1e-12) {
					t.Errorf("%s, %d x %d x %d with beta %v: wrong product", name, m, n, k, beta)
				}
			}
		}
	})
}

// Allocations are counted for the whole process, so these tests must not link the NATS server, which allocates each second.
func TestACrewReportsTheWorkOfAllThreadsAndAllocatesNothing(t *testing.T) {
	const n, runs = 500, 3
	random, crew, reported := rand.New(rand.NewPCG(5, 5)), newCrew(t, kernel.Best(), 2, blas.Limits{Rows: n, Depth: n}), 0.0
	crew.Report(func(flops float64) { reported += flops })
	a, c := randomMatrix(random, n, n), randomMatrix(random, n, n)
	if allocations := testing.AllocsPerRun(runs, func() { crew.Gemm(1, a, a, 0, c) }); allocations > 0 {
		t.Errorf("a product allocates %v times", allocations)
	}
	crew.Between(0)
	if all := 2.0 * n * n * n * (runs + 1); reported > all || reported < 0.9*all {
		t.Errorf("%g flops were reported, of %g", reported, all)
	}
}

func TestSolveUnitLowerMatchesGonum(t *testing.T) {
	eachShape(t, func(t *testing.T, set *kernel.Set) {
		var arena mem.Arena
		defer arena.Release()
		random, e, triangle := rand.New(rand.NewPCG(2, 2)), newEngine(t, set, 530), blas.NewTriangle(&arena, set, 530)
		for _, n := range []int{530, 1, 2, 3, 4, 7, 8, 9, 30, 255, 256, 257} {
			cols := 1 + random.IntN(60)
			l, b := randomMatrix(random, n, n), randomMatrix(random, n, cols)
			floats.Scale(0.2, l.Data)
			want := slices.Clone(b.Data)
			reference.Dtrsm(gonumblas.Right, gonumblas.Upper, gonumblas.NoTrans, gonumblas.Unit, cols, n, 1, l.Data, l.Stride, want, b.Stride)
			e.PackTriangle(triangle, l)
			if e.SolveUnitLower(triangle, b); !floats.EqualApprox(b.Data, want, 1e-11) {
				t.Errorf("order %d with %d columns: wrong solution", n, cols)
			}
		}
	})
}

func TestAddTransposed(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T, set *kernel.Set) {
		random, e := rand.New(rand.NewPCG(3, 3)), newEngine(t, set, 1)
		for range 40 {
			rows, cols := random.IntN(300), random.IntN(300)
			src, dst := randomMatrix(random, rows, cols), randomMatrix(random, cols, rows)
			want := slices.Clone(dst.Data)
			for i := range rows * cols {
				want[i/rows+i%rows*dst.Stride] += *src.At(i%rows, i/rows)
			}
			if e.AddTransposed(dst, src); !slices.Equal(dst.Data, want) {
				t.Errorf("%d x %d: wrong sum", rows, cols)
			}
		}
	})
}

func TestIndexOfMaxAbsFindsTheFirstLargest(t *testing.T) {
	kerneltest.Each(t, func(t *testing.T, set *kernel.Set) {
		random, e := rand.New(rand.NewPCG(4, 4)), newEngine(t, set, 1)
		for range 300 {
			x := make([]float64, 1+random.IntN(900))
			for i := range x {
				x[i] = float64(random.IntN(400) - 200)
			}
			if got, want := e.IndexOfMaxAbs(x), reference.Idamax(len(x), x, 1); got != want {
				t.Errorf("index %d of %d, want %d", got, len(x), want)
			}
		}
	})
}

func BenchmarkGemm(b *testing.B) {
	kerneltest.Each(b, func(b *testing.B, set *kernel.Set) {
		for _, shape := range [][3]int{{3000, 3000, 3000}, {6000, 3000, 256}, {3000, 1500, 128}, {500, 500, 500}} {
			m, n, k := shape[0], shape[1], shape[2]
			b.Run(fmt.Sprintf("%dx%dx%d", m, n, k), func(b *testing.B) {
				var arena mem.Arena
				defer arena.Release()
				e, x, y, z := newCrew(b, set, 1, blas.Limits{Rows: m, Depth: k}), blas.New(&arena, m, k), blas.New(&arena, k, n), blas.New(&arena, m, n)
				for _, matrix := range []blas.Matrix{x, y} {
					for i := range matrix.Data {
						matrix.Data[i] = rand.Float64()
					}
				}
				best := 0.0
				for b.Loop() {
					start := time.Now()
					e.Gemm(-1, x, y, 1, z)
					best = max(best, 2*float64(m*n*k)/float64(time.Since(start)))
				}
				b.ReportMetric(best, "best-GFlop/s")
			})
		}
	})
}
