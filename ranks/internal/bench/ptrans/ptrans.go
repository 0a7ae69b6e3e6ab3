// Package ptrans is HPCC's PTRANS test: C += Aᵀ on block-cyclic matrices.
package ptrans

import (
	"math"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/host"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared"
)

// Group heads the test's figures.
var Group = shared.Group{Title: "PTRANS", About: "Transposes a matrix across the ranks, which shows how much data they can exchange at once."}

const repeats = 5

// testCase is one combination of grid, order and block size.
type testCase struct {
	grid  shared.Grid
	n, nb int
}

// cases follows the original: extra orders count only if they are nearly as large as the largest usual one.
func cases(in *shared.HPLInput) (all []testCase) {
	orders := slices.DeleteFunc(slices.Clone(in.PtransN), func(n int) bool { return float64(n) < 0.9486*float64(slices.Max(in.N)/2) })
	for _, n := range in.N {
		orders = append(orders, n/2)
	}
	for _, grid := range in.Grids {
		for _, n := range orders {
			for _, nb := range slices.Concat(in.PtransNB, in.NB) {
				if n > 0 {
					all = append(all, testCase{grid, n, nb})
				}
			}
		}
	}
	return all
}

// Cases returns the number of combinations that an input gives.
func Cases(in *shared.HPLInput) int { return len(cases(in)) }

// side returns the most rows and columns that a rank holds.
func (c testCase) side() (rows, cols int) { return dist.LargestShare(c.grid, c.nb, c.n, c.n) }

func section() shared.Section {
	f := bench.Figures{Group: Group.Title}
	f.Add("PTRANS_GBs", "PTRANS", "GB/s", "The bytes of one matrix over the time: the best case, each counted by its worst of five runs.", bench.Higher, bench.Headline)
	f.Add("PTRANS_time", "PTRANS time", "s", "The time of that case's last run.")
	f.Add("PTRANS_residual", "PTRANS residual", "", "The largest relative error, which is normally 0.")
	f.Add("PTRANS_n", "PTRANS N", "", "The order of the matrices.")
	f.Add("PTRANS_nb", "PTRANS NB", "", "The side of the blocks that are dealt to the ranks.")
	f.Add("PTRANS_nprow", "PTRANS NProw", "", "The rows of the process grid.")
	f.Add("PTRANS_npcol", "PTRANS NPcol", "", "The columns of the process grid.")
	return shared.Section{Name: "PTRANS", Figures: f.List, Tables: []shared.Table{{
		Key: "runs", Title: "Runs", Group: Group.Title, Detail: true,
		About: "Each case runs five times, with the ranks shuffled over the grid.",
		Columns: []shared.Column{
			{Key: "n", Label: "N"}, {Key: "nb", Label: "NB"}, {Key: "p", Label: "P"}, {Key: "q", Label: "Q"}, {Key: "run", Label: "Run"},
			{Key: "time", Label: "Time", Unit: "s"}, {Key: "cpu", Label: "CPU time", Unit: "s"},
			{Key: "worst", Label: "Worst so far", Unit: "GB/s", Better: shared.Higher}, {Key: "residual", Label: "Residual"},
		},
	}}}
}

// Step returns the test for a valid input.
func Step(m bench.Machine, in *shared.HPLInput) bench.Step {
	all, step := cases(in), bench.Step{Section: section(), Computes: true}
	for _, c := range all {
		rows, cols := c.side()
		ranks, bytes := c.grid.P*c.grid.Q, 8*float64(rows)*float64(cols)
		step.Bytes, step.AllBytes = max(step.Bytes, 2*bytes), max(step.AllBytes, 2*bytes*float64(ranks))
		step.Section.Expected += m.Seconds(bench.Work{
			Fresh: 2 * bytes, Traffic: repeats * 8 * bytes, Cycles: repeats * 2.5 * bytes,
			Sent: repeats * bytes * (1 - 1/float64(ranks)), Messages: repeats * 20 * math.Log2(float64(m.Ranks)),
		}, ranks)
	}
	if len(all) == 1 { // of several, the best gives the order
		step.Section.Figure("PTRANS_n").Value = shared.Int(all[0].n)
	}
	step.Caveats = m.CacheCaveat(step.AllBytes)
	step.Run = func(e *bench.Env) {
		r := runner{env: e, in: in, runs: e.Record("runs", repeats*len(all)), best: -1}
		e.World.Connect()
		for i, c := range all {
			r.run(c)
			e.Live.Advance(float64(i+1) / float64(len(all)))
		}
	}
	return step
}

type runner struct {
	env  *bench.Env
	in   *shared.HPLInput
	runs *bench.Recorder
	best float64
	// matrices is apart from the step's arena, because a rank may drop out of the grid between runs.
	matrices mem.Arena
}

func (r *runner) run(c testCase) {
	e, random := r.env, r.env.Random()
	defer e.Arena.Release()
	t := newTransposer(blas.NewEngine(e.Arena, e.Kernels, 1), c.n, c.nb, mem.Make[float64](e.Arena, 2*messageSize))
	ranks := c.grid.P * c.grid.Q
	var matrices [2]blas.Matrix

	worst, seconds, residual := math.Inf(1), 0.0, 0.0
	for run := range repeats {
		// wall time, processor time, largest error, largest entry
		measured := make([]float64, 4)
		if grid := dist.NewGrid(e.World, c.grid, random.Perm(e.World.Size())[e.World.Rank()], r.in.ColumnMajor); grid != nil {
			if rows, cols := c.side(); matrices[0].Rows == 0 {
				matrices = [2]blas.Matrix{blas.New(&r.matrices, rows, cols), blas.New(&r.matrices, rows, cols)}
			}
			measure(t, grid, matrices, measured)
		}
		if run == repeats-1 || ranks < e.World.Size() {
			r.matrices.Release() // before the next shuffle gives the place to another rank
			matrices[0].Rows = 0
		}
		comm.Allreduce(e.World, measured, measured, comm.Max)
		seconds, residual = measured[0], measured[2]/measured[3]
		worst = min(worst, 8*float64(c.n)*float64(c.n)/seconds/1e9)
		verdict := shared.Unchecked
		if r.in.Threshold > 0 {
			verdict = bench.Verdict(residual/(bench.Eps*float64(c.n)) <= r.in.Threshold)
		}
		e.Judge(verdict)
		r.runs.Add(verdict, shared.Int(c.n), shared.Int(c.nb), shared.Int(c.grid.P), shared.Int(c.grid.Q), shared.Int(run+1),
			shared.Real(seconds), shared.Real(measured[1]), shared.Real(worst), shared.Real(residual))
	}
	if worst > r.best {
		r.best = worst
		e.SetReal("PTRANS_GBs", worst)
		e.SetReal("PTRANS_time", seconds)
		e.SetReal("PTRANS_residual", residual)
		e.SetInt("PTRANS_n", c.n)
		e.SetInt("PTRANS_nb", c.nb)
		e.SetInt("PTRANS_nprow", c.grid.P)
		e.SetInt("PTRANS_npcol", c.grid.Q)
	}
}

// measure makes one run, in matrices that are large enough for any place in the grid.
func measure(t *transposer, grid *dist.Grid, matrices [2]blas.Matrix, measured []float64) {
	l := layout{n: t.n}
	l.rows, l.cols = grid.Axes(t.nb, grid.Me)
	a, c := matrices[0].View(0, 0, l.rows.Count(t.n), l.cols.Count(t.n)), matrices[1].View(0, 0, l.rows.Count(t.n), l.cols.Count(t.n))
	l.generate(a, seedA)
	l.generate(c, seedC)

	grid.All.Barrier()
	grid.All.Phase("timed")
	cpu, start := host.CPUSeconds(), clock.Now()
	t.addTranspose(grid, c, a)
	measured[0], measured[1] = clock.Since(start).Seconds(), host.CPUSeconds()-cpu
	grid.All.Barrier() // a check must not take memory or a core from a rank that is still timed
	grid.All.Phase("check")
	measured[2], measured[3] = l.compare(c)
	grid.All.Phase("")
}
