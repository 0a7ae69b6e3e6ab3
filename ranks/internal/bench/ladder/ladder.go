// Package ladder computes one matrix product in five ways on one core, from naive loops to the blocked kernel.
package ladder

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/lcg"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	// smallestOrder ends the halving of the order, and largestOrder keeps the naive loops to minutes.
	smallestOrder, largestOrder = 32, 4096
	// A product is repeated until it has taken enoughSeconds, or mostTimes.
	enoughSeconds, mostTimes = 0.1, 200
)

var group = shared.Group{Title: "Gemm ladder", About: "Multiplies two matrices in five ways on one core, from naive loops to the blocked kernel."}

// Suite is the benchmark.
var Suite = bench.Suite{
	Suite: shared.Suite{
		Name: "ladder", Title: group.Title, About: group.About,
		Options: []shared.Option{{Name: "n", Label: "N", About: "The largest order of the matrices, up to 4096. It is halved down to 32."}},
	},
	Plan: plan,
}

// ladder holds the orders to be measured, rising.
type ladder []int

func plan(r bench.Request) (bench.Plan, error) {
	n, err := r.Size("n", r.ByPreset(1024, 2048, largestOrder))
	if err != nil {
		return bench.Plan{}, err
	}
	if n > largestOrder {
		return bench.Plan{}, fmt.Errorf("--n must be at most %d, as the naive loops take minutes there already, not %d", largestOrder, n)
	}
	l := ladder{n}
	for half := n / 2; half >= smallestOrder; half /= 2 {
		l = slices.Insert(l, 0, half)
	}
	section, bytes := l.section(), 3*8*float64(n*blas.PaddedStride(n))
	for _, n := range l {
		for _, way := range rungs {
			section.Expected += way.expected(r.Machine, n)
		}
	}
	plan := bench.Plan{
		Groups: []shared.Group{group}, ByPreset: r.Options["n"] == "",
		Steps: []bench.Step{{Section: section, Bytes: bytes, AllBytes: bytes, Computes: true, Uncrowded: true, Run: func(e *bench.Env) { l.run(e, section.Expected) }}},
	}
	if !r.Fits(plan) {
		return plan, r.TooLarge(fmt.Sprintf("The ladder with n = %d", n), plan, "use a smaller --n")
	}
	return plan, nil
}

func flops(n int) float64 { return 2 * math.Pow(float64(n), 3) }

func (r rung) expected(m bench.Machine, n int) float64 {
	once := r.slowness * flops(n) / m.Flops
	return max(once, min(enoughSeconds, mostTimes*once))
}

func (r rung) figure() string { return "Ladder_" + r.key + "_Gflops" }

func (l ladder) section() shared.Section {
	f := bench.Figures{Group: group.Title}
	sizes := shared.Table{
		Key: "sizes", Title: "Rate by size", Group: group.Title, About: "Each way's fastest product. Larger matrices outgrow one cache after another.",
		Columns: []shared.Column{{Key: "n", Label: "N"}},
		Charts:  []shared.Chart{{Kind: shared.Lines, X: "n", LogX: true, LogY: true}},
	}
	for i, way := range rungs {
		f.Add(way.figure(), way.label, "GFlop/s", way.about, bench.Higher)
		f.List[i].Headline = i == 0 || i == len(rungs)-1
		sizes.Columns = append(sizes.Columns, shared.Column{Key: way.key, Label: way.label, Unit: "GFlop/s", Better: shared.Higher})
		sizes.Charts[0].Y = append(sizes.Charts[0].Y, way.key)
	}
	f.Add("Ladder_N", "N", "", "The order of the largest matrices, at which the rates above were measured.", bench.IsInt(l[len(l)-1]))
	f.Add("Ladder_Residual", "Residual", "", "The largest scaled error of any product, which must stay below 16.")
	return shared.Section{Name: "Ladder", Figures: f.List, Tables: []shared.Table{sizes}}
}

// run works on rank 0, while any others wait.
func (l ladder) run(e *bench.Env, expected float64) {
	if e.World.Rank() != 0 {
		return
	}
	table, worst, done := e.Record("sizes", len(l)), 0.0, 0.0
	for _, n := range l {
		p, row, residual := newProduct(e, n), []shared.Value{shared.Int(n)}, 0.0
		for _, way := range rungs {
			e.World.Phase(way.label)
			seconds, off := p.measure(way)
			row, residual = append(row, shared.Real(flops(n)/seconds/1e9)), max(residual, off)
			e.Set(way.figure(), row[len(row)-1])
			done += way.expected(e.Machine, n)
			e.Live.Advance(done / expected)
		}
		table.Add(bench.Verdict(residual < bench.Threshold), row...)
		worst = max(worst, residual)
		e.Arena.Release()
	}
	e.SetReal("Ladder_Residual", worst)
	e.Judge(bench.Verdict(worst < bench.Threshold))
}

type product struct {
	engine  *blas.Engine
	a, b, c blas.Matrix
	check   bench.ProductCheck
}

func newProduct(e *bench.Env, n int) product {
	p := product{engine: blas.NewEngine(e.Arena, e.Kernels, 0), a: blas.New(e.Arena, n, n), b: blas.New(e.Arena, n, n), c: blas.New(e.Arena, n, n)}
	lcg.Fill(p.b.Data, -1, 1, lcg.Fill(p.a.Data, -1, 1, rand.Uint64()))
	p.check = bench.NewProductCheck(p.a, p.b)
	return p
}

// measure returns the shortest time of a product, and the scaled error of the last.
func (p product) measure(way rung) (seconds, residual float64) {
	seconds = math.Inf(1)
	for times, spent := 0, 0.0; times < mostTimes && spent < enoughSeconds; times++ {
		p.c.Zero()
		once := bench.Timed(func() { way.multiply(p.engine, p.a, p.b, p.c) })
		seconds, spent = min(seconds, once), spent+once
	}
	return seconds, p.check.Residual(p.c)
}
