package hpl

import (
	"fmt"
	"math"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/shared"
)

// Tuning asks for the block size, the grid and the broadcast to be found by trials.
type Tuning struct {
	// Start holds one valid case, from which the search sets out.
	Start *shared.HPLInput
	// KeepNB and KeepGrid take those of Start out of the search.
	KeepNB, KeepGrid bool
	// Seconds is the budget of the trials.
	Seconds float64
	// Fits reports whether the machine has the memory for a plan.
	Fits func(bench.Plan) bool
}

// Plan returns the trials and then the test of their winner. Its input lists the candidates.
func (t Tuning) Plan(m bench.Machine) bench.Plan {
	space, test := t.space(m.Ranks), Step(m, t.Start)
	fitting := map[choice]bool{}
	for _, grid := range space.grids {
		for _, nb := range space.blocks {
			c := choice{grid: grid, nb: nb}
			step := Step(m, c.within(t.Start))
			if fitting[c] = t.Fits(bench.Plan{Steps: []bench.Step{step}}); fitting[c] {
				test.Bytes, test.AllBytes = max(test.Bytes, step.Bytes), max(test.AllBytes, step.AllBytes)
			}
		}
	}
	trial := trialWithin(m, sweep(t.Start)[0], space.costly(), t.Seconds/float64(space.usualTrials()))
	estimate := func(c choice) float64 {
		if !fitting[choice{grid: c.grid, nb: c.nb}] {
			return math.Inf(1)
		}
		eliminating, updating := trial.probe(c).expected(m)
		return eliminating + updating
	}
	expected := min(t.Seconds, float64(space.usualTrials())*estimate(space.start))

	var winner choice
	trials := bench.Step{
		Section: shared.Section{Name: "Tuning", Expected: expected, Figures: tuningFigures(t.Seconds, trial.order), Tables: tuningTables},
		Bytes:   test.Bytes, AllBytes: test.AllBytes, Once: true,
		Run: func(e *bench.Env) {
			winner = newTuner(e, trial, t.Start.ColumnMajor).tune(&search{space: space, budget: t.Seconds, estimate: estimate}, expected)
		},
	}
	test.Run = func(e *bench.Env) {
		e.SetInt("HPLMaxProcs", ranksOf(winner.grid))
		e.SetInt("HPLMinProcs", ranksOf(winner.grid))
		Step(m, winner.within(t.Start)).Run(e)
	}
	candidates := *t.Start
	candidates.Grids, candidates.NB, candidates.Bcast = space.grids, space.blocks, broadcastsFor(space.grids[0].Q)
	return bench.Plan{Steps: []bench.Step{trials, test}, Groups: []shared.Group{Group, tuningGroup, ArithmeticGroup}, HPL: &candidates}
}

func (t Tuning) space(ranks int) space {
	s := space{grids: t.Start.Grids, blocks: t.Start.NB, start: choice{nb: t.Start.NB[0], bcast: t.Start.Bcast[0]}.on(t.Start.Grids[0])}
	if !t.KeepGrid {
		s.grids = gridsOf(ranks)
	}
	if !t.KeepNB {
		s.blocks = slices.Compact(slices.Sorted(slices.Values(append(blocksFor(t.Start.N[0]), s.start.nb))))
	}
	return s
}

// A tuner makes trials on the ranks.
type tuner struct {
	env         *bench.Env
	trial       trial
	columnMajor bool
	grids       map[shared.Grid]*dist.Grid // nil on a rank that is left out
}

func newTuner(e *bench.Env, t trial, columnMajor bool) tuner {
	return tuner{e, t, columnMajor, map[shared.Grid]*dist.Grid{}}
}

// tune runs a search that is expected to take so many seconds, and gives it the same measurements on every rank.
func (u tuner) tune(s *search, expected float64) choice {
	e := u.env
	table, start := e.Record("trials", s.mostTrials()), clock.Now()
	s.measure = func(c choice) (rate, seconds float64) {
		p := u.trial.probe(c)
		rate = u.trial.predict(p, u.timing(p))
		elapsed := comm.AllreduceOne(e.World, clock.Since(start).Seconds(), comm.Max)
		table.Add("", shared.Int(s.trials+1), shared.Text(fmt.Sprintf("%dx%d", c.grid.P, c.grid.Q)), shared.Int(c.nb), shared.Int(c.bcast),
			shared.Real(rate), shared.Real(elapsed-s.spent))
		e.Live.Advance(elapsed / expected)
		return rate, elapsed - s.spent
	}
	winner := s.run()
	for key, n := range map[string]int{"NB": winner.nb, "nprow": winner.grid.P, "npcol": winner.grid.Q, "bcast": winner.bcast, "trials": s.trials} {
		e.SetInt("Tuning_"+key, n)
	}
	e.SetReal("Tuning_time", s.spent)
	if entry := s.find(winner); entry != nil {
		e.SetReal("Tuning_Gflops", entry.median())
	}
	return winner
}

// timing returns the slowest rank's times for a probe.
func (u tuner) timing(p probe) (l laps) {
	grid, made := u.grids[p.grid]
	if !made {
		grid = dist.NewGrid(u.env.World, p.grid, u.env.World.Rank(), u.columnMajor)
		u.grids[p.grid] = grid
	}
	if grid != nil {
		l = p.run(u.env, grid)
	}
	slowest := func(seconds float64) float64 { return comm.AllreduceOne(u.env.World, seconds, comm.Max) }
	return laps{slowest(l.skipped), slowest(l.timed), slowest(l.update)}
}
