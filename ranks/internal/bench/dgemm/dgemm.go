// Package dgemm is HPCC's DGEMM test: one timed C = alpha·A·B + beta·C on each rank.
package dgemm

import (
	"math"
	"math/rand/v2"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/lcg"
	"github.com/flopdeck/flopdeck/shared"
)

// Group heads the test's figures.
var Group = shared.Group{Title: "DGEMM", About: "Multiplies two dense matrices on each rank, which shows how fast a core can compute."}

// Steps returns the test for matrices of order n.
func Steps(m bench.Machine, n int, threshold float64) []bench.Step {
	sizes := bench.Figures{Group: Group.Title}
	sizes.Add("DGEMM_N", "DGEMM N", "", "The order of the matrices.", bench.IsInt(n))
	elements := float64(n) * float64(n)
	return bench.Local{
		Name: "DGEMM", Group: Group.Title, Sizes: sizes.List, Headline: "StarDGEMM_Gflops",
		Scores:  []shared.Figure{{Key: "_Gflops", Label: "DGEMM", Unit: "GFlop/s", About: "The rate of one matrix product per rank"}},
		Details: []shared.Figure{{Key: "_Residual", Label: "residual", About: "The scaled error of the product, which must stay below the threshold."}},
		Work:    bench.Work{Flops: 2 * elements * float64(n), Fresh: 24 * elements, Cycles: 25 * elements, Shared: true},
		Bytes:   24 * elements,
		Run: func(e *bench.Env, _ *comm.Comm) bench.Outcome {
			rate, residual := run(e, n)
			return bench.Outcome{Scores: []float64{rate}, Details: []float64{residual}, Passed: residual < threshold}
		},
	}.Steps(m)
}

// Measure multiplies matrices of order n on this rank. It returns the GFlop/s, and whether the product is right.
func Measure(e *bench.Env, n int) (gflops float64, passed bool) {
	defer e.Arena.Release()
	gflops, residual := run(e, n)
	return gflops, residual < bench.Threshold
}

func run(e *bench.Env, n int) (gflops, residual float64) {
	a, b, c, x := blas.New(e.Arena, n, n), blas.New(e.Arena, n, n), blas.New(e.Arena, n, n), make([]float64, n)
	state := rand.Uint64()
	for _, values := range [][]float64{a.Data, b.Data, c.Data, x} {
		state = lcg.Fill(values, 0, 1, state)
	}
	alpha, beta := a.Data[n/2], b.Data[n/2]

	// Applying both sides to x checks the product in n² operations, and needs no copy of C.
	bx, want := make([]float64, n), make([]float64, n)
	b.AddProduct(bx, 1, x)
	a.AddProduct(want, alpha, bx)
	c.AddProduct(want, beta, x)

	crew, flops, done := blas.NewCrew(e.Arena, e.Kernels, e.Team, blas.Limits{Rows: n, Depth: n}), 2*math.Pow(float64(n), 3), 0.0
	crew.Report(func(more float64) {
		done += more
		e.Live.Advance(done / flops)
	})
	e.World.Phase("timed")
	start := clock.Now()
	crew.Gemm(alpha, a, b, beta, c)
	elapsed := clock.Since(start).Seconds()

	e.World.Phase("check")
	c.AddProduct(want, -1, x)
	return flops / elapsed / 1e9, blas.NormInf(want) / (c.NormInf() * blas.NormInf(x) * float64(n) * bench.Eps)
}
