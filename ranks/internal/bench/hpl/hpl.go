// Package hpl is the High-Performance Linpack test: it generates a system, times its solution and checks it.
package hpl

import (
	"math"
	"strconv"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/lu"
	"github.com/flopdeck/flopdeck/shared"
)

// mostSamples is about how many points the chart of the rate gets.
const mostSamples = 120

// Flops returns the operations that a solve of order n counts for.
func Flops(n int) float64 { return 2.0/3*math.Pow(float64(n), 3) + 1.5*math.Pow(float64(n), 2) }

// expectedSeconds estimates the time to set a case up and to eliminate its first so many columns.
func expectedSeconds(m bench.Machine, g shared.Grid, o lu.Options, columns int) float64 {
	n, left, ranks := float64(o.N), float64(o.N-columns), float64(g.P*g.Q)
	// Narrow blocks and few blocks for each rank both leave the kernel waiting.
	slowdown := 1.05 + 16/float64(o.NB) + float64(min(o.NB, o.N)*(g.P+g.Q))/max(n, 1)
	return m.Seconds(bench.Work{
		Flops: slowdown * (Flops(o.N) - Flops(o.N-columns)) / ranks, Fresh: o.Bytes(g.P, g.Q, m.RankThreads), Cycles: (20*n*n - 12*left*left) / ranks,
		Messages: float64(columns) * math.Log2(float64(g.P)), Sent: (n*n - left*left) * float64(4*(g.Q-1)+8*(g.P-1)) / ranks,
		Shared: true,
	}, g.P*g.Q)
}

// Step returns the test for a valid input.
func Step(m bench.Machine, in *shared.HPLInput) bench.Step {
	step := bench.Step{Section: shared.Section{Name: "HPL", Figures: figures(in), Tables: tables}, Computes: true}
	cases, total := sweep(in), 0.0
	for _, g := range in.Grids {
		for _, o := range cases {
			bytes := o.Bytes(g.P, g.Q, m.RankThreads)
			step.Bytes, step.AllBytes = max(step.Bytes, bytes), max(step.AllBytes, float64(g.P*g.Q)*bytes)
			total += Flops(o.N)
			step.Section.Expected += expectedSeconds(m, g, o, o.N)
		}
	}
	step.Run = func(e *bench.Env) {
		count := len(in.Grids) * len(cases)
		r := runner{env: e, in: in, total: total, samples: mostSamples / count, cases: e.Record("cases", count), rates: e.Record("rate", mostSamples)}
		for _, shape := range in.Grids {
			if grid := dist.NewGrid(e.World, shape, e.World.Rank(), in.ColumnMajor); grid != nil {
				for _, o := range cases {
					r.run(grid, o)
				}
			}
		}
	}
	return step
}

// runner goes through a sweep. Rank 0 is in every grid, so it sees every case.
type runner struct {
	env          *bench.Env
	in           *shared.HPLInput
	cases, rates *bench.Recorder
	samples      int     // of the rate, in each case
	total, done  float64 // flops of the sweep
	elapsed      float64 // timed seconds of the cases so far
	best         float64
}

func (r *runner) run(grid *dist.Grid, o lu.Options) {
	defer r.env.Arena.Release()
	solver := lu.New(r.env.Arena, r.env.Kernels, r.env.Team, grid, o)
	grid.All.Phase("generate")
	generate(solver)

	var start time.Time
	solver.Eliminated = r.sampler(o, grid.Q, &start)
	grid.All.Barrier()
	start = clock.Now()
	solver.Solve()
	seconds := comm.AllreduceOne(grid.All, clock.Since(start).Seconds(), comm.Max)
	grid.All.Phase("check")
	defer grid.All.Phase("")
	r.done, r.elapsed = r.done+Flops(o.N), r.elapsed+seconds

	// The norms are reported even when the threshold says not to judge them.
	n, gflops := check(solver, grid), Flops(o.N)/max(seconds, 1e-9)/1e9
	verdict := shared.Unchecked
	if r.in.Threshold > 0 {
		verdict = bench.Verdict(n.scaledResidual(o.N) < r.in.Threshold)
	}
	r.env.Judge(verdict)
	r.cases.Add(verdict, shared.Text(code(r.in, o)), shared.Int(o.N), shared.Int(o.NB), shared.Int(grid.P), shared.Int(grid.Q),
		shared.Real(seconds), shared.Real(gflops), shared.Real(n.scaledResidual(o.N)),
		shared.Real(n.residual), shared.Real(n.aInf), shared.Real(n.a1), shared.Real(n.xInf), shared.Real(n.x1), shared.Real(n.bInf),
		shared.Int(int(start.Unix())))
	if gflops >= r.best {
		r.best = gflops
		summarise(r.env, grid, o, n, seconds, gflops)
	}
}

// sampler reports progress, and the rate after whole turns of the grid's columns: within a turn
// it swings, because a rank factors only one of its panels. What is left at the end joins the
// last interval, since the look-ahead has done so much of it that its own rate would be a spike.
func (r *runner) sampler(o lu.Options, q int, start *time.Time) func(int) {
	turn := o.NB * q
	interval := turn * (o.N/turn/max(r.samples, 1) + 1)
	var lastFlops, lastTime float64
	return func(columns int) {
		done := Flops(o.N) - Flops(o.N-columns)
		r.env.Live.Advance((r.done + done) / r.total)
		if r.samples > 0 && (columns%interval == 0 && o.N-columns >= interval || columns == o.N) {
			now := clock.Since(*start).Seconds()
			r.rates.Add("", shared.Real(r.elapsed+now), shared.Real((done-lastFlops)/(now-lastTime)/1e9), shared.Real(done/now/1e9))
			lastFlops, lastTime = done, now
		}
	}
}

func summarise(e *bench.Env, grid *dist.Grid, o lu.Options, n norms, seconds, gflops float64) {
	for key, x := range map[string]float64{
		"Tflops": gflops / 1000, "time": seconds, "RnormI": n.residual,
		"Anorm1": n.a1, "AnormI": n.aInf, "Xnorm1": n.x1, "XnormI": n.xInf, "BnormI": n.bInf,
	} {
		e.SetReal("HPL_"+key, x)
	}
	for key, x := range map[string]int{
		"N": o.N, "NB": o.NB, "nprow": grid.P, "npcol": grid.Q, "depth": o.Depth, "nbdiv": o.NDiv, "nbmin": o.NBMin,
	} {
		e.SetInt("HPL_"+key, x)
	}
	for key, x := range map[string]string{"cpfact": factLetter(o.PFact), "crfact": factLetter(o.RFact), "ctop": strconv.Itoa(o.Bcast)} {
		e.Set("HPL_"+key, shared.Text(x))
	}
}
