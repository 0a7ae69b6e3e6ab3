package predict

import (
	"fmt"
	"math"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/hpl"
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/coll"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/lcg"
	"github.com/flopdeck/flopdeck/ranks/internal/lu"
	"github.com/flopdeck/flopdeck/ranks/internal/summa"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/model"
)

var (
	summaGroup = shared.Group{Title: "SUMMA", About: "A product in which the ranks gather a panel of A, then one of B, then multiply."}
	hplGroup   = shared.Group{Title: "HPL", About: "A solve without look-ahead, whose panels go round a ring."}
)

// matrixBytes returns what all ranks hold in a product, with its panels.
func matrixBytes(n float64) float64 { return 8 * 3.5 * n * n }

// A trial runs the work once for an order. It returns the seconds, and whether the result is right, on every rank.
type trial func(e *bench.Env, grid *dist.Grid, watch *stopwatch, n int) (seconds float64, right bool)

func (x *experiment) matrixStep(w model.Work, group shared.Group, run trial) bench.Step {
	shape, key, orders := shared.SquarestGrid(x.expected.Ranks), "Predict_"+w.Operation, []int{x.order / 4, x.order / 2, x.order}
	f := bench.Figures{Group: group.Title}
	f.Add(key+"_Measured", "Measured time", "ms", "For the largest matrices, at best.", bench.Lower)
	f.Add(key+"_Predicted", "Predicted time", "ms", "For the largest matrices, by the formula.")
	f.Add(key+"_Error", "Error", "%", "Of that prediction. It is negative if the prediction is the shorter.")
	f.Add(key+"_Grid", "Grid", "", "P by Q.", bench.Is(shared.Text(fmt.Sprintf("%d x %d", shape.P, shape.Q))))
	table := comparison(group, "The prediction is the sum of its three parts.", shared.Column{Label: "Order"}, "operation", "algorithm", "formula")
	table.Charts = []shared.Chart{{Kind: shared.Lines, X: "size", Y: []string{"measured", "predicted"}}}

	expected := func(n int) float64 { return w.Predict(x.expected, float64(n)).Total() }
	buffers := float64(dist.MoverBytes(x.order) + 4<<20)
	step := bench.Step{
		Section:  shared.Section{Name: "Predict" + w.Operation, Figures: f.List, Tables: []shared.Table{table, formulas(group, model.MatrixSymbols, w)}},
		Computes: true,
		Bytes:    matrixBytes(float64(x.order))/float64(x.expected.Ranks) + buffers,
	}
	step.AllBytes = step.Bytes * float64(x.expected.Ranks)
	for _, n := range orders {
		step.Section.Expected += float64(x.trials(expected(n))) * expected(n)
	}
	step.Run = func(e *bench.Env) {
		cases, watch := e.Record(table.Key, len(orders)), x.newStopwatch(e)
		grid, done := dist.NewGrid(e.World, shape, e.World.Rank(), true), 0.0
		// The formulas count these algorithms, whatever the sizes would choose.
		for _, c := range []**comm.Comm{&grid.InRow, &grid.InCol} {
			*c = (*c).Using(coll.Allgather, "bruck").Using(coll.Bcast, "binomial").Using(coll.Allreduce, "recursive-doubling")
		}
		for _, n := range orders {
			best, allRight := math.Inf(1), true
			for range x.trials(expected(n)) {
				seconds, right := run(e, grid, &watch, n)
				best, allRight, done = min(best, seconds), allRight && right, done+expected(n)
				e.Live.Advance(done / step.Section.Expected)
			}
			x.compare(e, cases, w, n, best, allRight)
			predicted := w.Predict(x.fitted, float64(n)).Total()
			e.Set(key+"_Measured", milli(best))
			e.Set(key+"_Predicted", milli(predicted))
			e.Set(key+"_Error", errorOf(predicted, best, allRight))
		}
	}
	return step
}

func solve(e *bench.Env, grid *dist.Grid, _ *stopwatch, n int) (seconds float64, right bool) {
	const rightLooking, crout, ring, spreadAndRoll = 2, 1, 0, 1
	gflops, right := hpl.Measure(e, grid, lu.Options{N: n, NB: model.Block, PFact: rightLooking, RFact: crout, NBMin: 4, NDiv: 2, Bcast: ring, Swap: spreadAndRoll})
	return hpl.Flops(n) / gflops / 1e9, right
}

func multiply(e *bench.Env, grid *dist.Grid, watch *stopwatch, n int) (seconds float64, right bool) {
	defer e.Arena.Release()
	square := func() summa.Matrix { return dist.New[dist.MC, dist.MR](e.Arena, grid, n, n) }
	product := summa.Product{
		Alpha: 1, A: square(), B: square(), C: square(), NB: model.Block, Grid: grid, Mover: dist.NewMover(e.Arena, grid, n),
		Local: blas.NewCrew(e.Arena, e.Kernels, e.Team, blas.Limits{Rows: n, Depth: n}),
		After: func(summa.Phase, int) {}, // keeps the phases from overlapping
	}
	lcg.Fill(product.B.Local.Data, 0, 1, lcg.Fill(product.A.Local.Data, 0, 1, uint64(1+grid.All.Rank())<<32))
	seconds = watch.time(product.Prepare(e.Arena, summa.StationaryC))

	// C·x must be A·(B·x). All entries are positive, so nothing cancels.
	x := make([]float64, n)
	lcg.Fill(x, 0.5, 1, e.Random().Uint64())
	got, want := apply(grid, product.C, x), apply(grid, product.A, apply(grid, product.B, x))
	right = true
	for i := range got {
		right = right && math.Abs(got[i]-want[i]) < bench.Threshold*bench.Eps*float64(n)*want[i]
	}
	return seconds, bench.Everywhere(e.World, right)
}

// apply returns m·x on every rank.
func apply(grid *dist.Grid, m summa.Matrix, x []float64) []float64 {
	y := make([]float64, m.Rows())
	rows, cols := grid.Axes(1, grid.Me)
	for j := range m.Local.Cols {
		for i, entry := range m.Local.Col(j) {
			y[rows.Global(i)] += entry * x[cols.Global(j)]
		}
	}
	comm.Allreduce(grid.All, y, y, comm.Sum)
	return y
}
