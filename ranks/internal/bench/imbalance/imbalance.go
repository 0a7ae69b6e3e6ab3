// Package imbalance deals the rows of a triangular loop to the ranks, in blocks or in turn, and shows who then waits.
package imbalance

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared"
)

// The ways to deal the rows.
const (
	blocks = "blocks"
	cyclic = "cyclic"
)

const (
	// With points below span, the sum over mostPoints fits 64 bits, and so is exact.
	span, mostPoints = 1 << 10, 1 << 21
	// pairsPerCycle serves the estimate of the time.
	pairsPerCycle = 0.7
)

var group = shared.Group{
	Title: "Load imbalance",
	About: "Sums the squared distances of all pairs of points. Row i has i pairs, so equal numbers of rows need not be equal work.",
}

// Suite is the benchmark.
var Suite = bench.Suite{
	Suite: shared.Suite{
		Name: "imbalance", Title: group.Title, About: group.About,
		Options: []shared.Option{
			{Name: "n", Label: "Points", About: "The number of points, and so of rows, up to 2^21."},
			{
				Name: "deal", Label: "Deal", Default: blocks, Choices: []string{blocks, cyclic},
				About: "Each rank gets one block of neighbouring rows, or the rows go round as cards do.",
			},
		},
	},
	Plan: plan,
}

type problem struct {
	n    int
	deal string
}

func plan(r bench.Request) (bench.Plan, error) {
	n, err := r.Size("n", r.ByPreset(100_000, 400_000, 1_000_000))
	if err != nil {
		return bench.Plan{}, err
	}
	if n < 2 || n > mostPoints {
		return bench.Plan{}, fmt.Errorf("--n must be from 2 to 2^21, not %d", n)
	}
	p := problem{n, cmp.Or(r.Options["deal"], blocks)}
	section, bytes, ranks := p.section(), 8*float64(n), r.Machine.Ranks
	most := float64(max(p.rows(ranks-1, ranks).pairs(), p.rows(0, ranks).pairs()))
	section.Expected = r.Machine.Seconds(bench.Work{Cycles: most / pairsPerCycle}, ranks)
	plan := bench.Plan{
		Groups: []shared.Group{group}, ByPreset: r.Options["n"] == "",
		Steps: []bench.Step{{Section: section, Bytes: bytes, AllBytes: bytes * float64(ranks), Run: p.run}},
	}
	if !r.Fits(plan) {
		return plan, r.TooLarge(fmt.Sprintf("The sum over %d points", n), plan, "")
	}
	return plan, nil
}

// rows are first, first + step, and so on, before end.
type rows struct{ first, end, step int }

func (p problem) rows(rank, ranks int) rows {
	if p.deal == cyclic {
		return rows{rank, p.n, ranks}
	}
	return rows{rank * p.n / ranks, (rank + 1) * p.n / ranks, 1}
}

func (r rows) count() int { return (r.end - r.first + r.step - 1) / r.step }

func (r rows) pairs() int { return r.count()*r.first + r.step*r.count()*(r.count()-1)/2 }

func (p problem) section() shared.Section {
	f := bench.Figures{Group: group.Title}
	f.Add("Imbalance_Time", "Time of the sum", "s", "From a barrier until the slowest rank has the sum.", bench.Lower, bench.Headline)
	f.Add("Imbalance_Waiting", "Waiting", "%", "The share of all ranks' time that went by in Allreduce.")
	f.Add("Imbalance_Factor", "Imbalance", "", "The longest time that a rank computed, over the mean. 1 is perfect balance.")
	f.Add("Imbalance_N", "Points", "", "The number of points, and so of rows.", bench.IsInt(p.n))
	f.Add("Imbalance_Deal", "Deal", "", "How the rows were dealt to the ranks.", bench.Is(shared.Text(p.deal)))
	return shared.Section{Name: "Imbalance", Figures: f.List, Tables: []shared.Table{{
		Key: "ranks", Title: "Time by rank", Group: group.Title, About: "Each rank sums its own rows, and one Allreduce of 8 bytes adds up the sums.",
		Columns: []shared.Column{
			{Key: "rank", Label: "Rank"},
			{Key: "rows", Label: "Rows"},
			{Key: "pairs", Label: "Pairs"},
			{Key: "computing", Label: "Computing", Unit: "s"},
			{Key: "waiting", Label: "In Allreduce", Unit: "s"},
		},
		Charts: []shared.Chart{{Kind: shared.StackedBars, X: "rank", Y: []string{"computing", "waiting"}}},
	}}}
}

func (p problem) run(e *bench.Env) {
	world, random, points := e.World, e.Random(), mem.Make[uint64](e.Arena, p.n)
	for i := range points {
		points[i] = random.Uint64N(span)
	}
	mine, table := p.rows(world.Rank(), world.Size()), e.Record("ranks", world.Size())
	var sum uint64
	world.Barrier()
	world.Phase("pairs")
	computing := bench.Timed(func() {
		// The last rank finishes last, so the others measure their progress against its work.
		most, done := float64(max(mine.pairs(), p.rows(world.Size()-1, world.Size()).pairs(), 1)), 0
		for i := mine.first; i < mine.end; i += mine.step {
			sum += squaredDistances(points[i], points[:i])
			done += i
			e.Live.Advance(float64(done) / most)
		}
	})
	waiting := bench.Timed(func() { sum = comm.AllreduceOne(world, sum, comm.Sum) })
	world.Phase("check")
	wrong := 0.0
	if sum != closedForm(points) {
		wrong = 1
	}
	all := make([]float64, 3*world.Size())
	comm.Gather(world, []float64{computing, waiting, wrong}, all, 0)
	if world.Rank() == 0 {
		p.report(e, table, slices.Collect(slices.Chunk(all, 3)))
	}
}

func squaredDistances(from uint64, points []uint64) (sum uint64) {
	for _, x := range points {
		sum += (x - from) * (x - from)
	}
	return sum
}

// closedForm is the same sum in one pass: n·Σx² − (Σx)².
func closedForm(points []uint64) uint64 {
	var sum, squares uint64
	for _, x := range points {
		sum, squares = sum+x, squares+x*x
	}
	return uint64(len(points))*squares - sum*sum
}

func (p problem) report(e *bench.Env, table *bench.Recorder, ranks [][]float64) {
	var allComputing, allWaiting, busiest, slowest float64
	for rank, outcome := range ranks {
		computing, waiting, verdict := outcome[0], outcome[1], bench.Verdict(outcome[2] == 0)
		own := p.rows(rank, len(ranks))
		table.Add(verdict, shared.Int(rank), shared.Int(own.count()), shared.Int(own.pairs()), shared.Real(computing), shared.Real(waiting))
		e.Judge(verdict)
		allComputing, allWaiting = allComputing+computing, allWaiting+waiting
		busiest, slowest = max(busiest, computing), max(slowest, computing+waiting)
	}
	e.SetReal("Imbalance_Time", slowest)
	e.SetReal("Imbalance_Waiting", 100*allWaiting/(allComputing+allWaiting))
	e.SetReal("Imbalance_Factor", busiest*float64(len(ranks))/allComputing)
}
