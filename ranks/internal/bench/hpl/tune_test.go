package hpl

import (
	"fmt"
	"math"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/shared"
)

// modelSeconds is the time of some panels on a machine where narrow blocks slow the update, and wide ones the panel.
// The first panel has nothing to overlap with.
func modelSeconds(n, nb, from, to int) (seconds float64) {
	if from == 0 && to > 0 {
		seconds = 2e-10 * float64(n*nb*nb)
	}
	for left := n - from*nb; left > max(n-to*nb, 0); left -= nb {
		work := Flops(left) - Flops(max(left-nb, 0))
		seconds += work * (1 + 20/float64(nb) + 3*float64(nb)/(float64(left)-float64(min(nb, left))/2)) / 1e11
	}
	return seconds
}

func TestTrialsPredictTheWholeSolve(t *testing.T) {
	const n = 40_000
	base := sweep(benchtest.Input(n, 256, 1, 1))[0]
	for _, trial := range []trial{{base, n, n}, {base, n, 5000}, {base, n, shortestSpan}, {base, n / 4, shortestSpan}} {
		for _, nb := range blocksFor(n) {
			for _, grid := range gridsOf(4) {
				p := trial.probe(choice{grid, nb, 1})
				got := trial.predict(p, laps{
					modelSeconds(p.N, nb, 0, p.skipped), modelSeconds(p.N, nb, p.skipped, p.skipped+p.timed), 4 * p.updateFlops() * (1 + 20/float64(nb)) / 1e11,
				})
				if want := Flops(n) / modelSeconds(n, nb, 0, n) / 1e9; math.Abs(got/want-1) > 0.025 {
					t.Errorf("order %d, span %d, NB %d on %v: predicted %.1f GFlop/s, want %.1f", trial.order, trial.span, nb, grid, got, want)
				}
			}
		}
	}
}

func TestTrialsShrinkToTheirTimeAndNeverOutgrowTheSolve(t *testing.T) {
	for _, grid := range []shared.Grid{{P: 1, Q: 1}, {P: 1, Q: 2}, {P: 8, Q: 8}, {P: 32, Q: 32}} {
		for _, n := range []int{0, 1, 100, 7993, 100_000, 1 << 22} {
			for _, seconds := range []float64{0.05, 1, 60} {
				m, start := benchtest.Machine(grid.P*grid.Q), choice{grid, 256, 1}
				trial := trialWithin(m, sweep(benchtest.Input(n, 256, grid.P, grid.Q))[0], start, seconds)
				if got, _ := trial.probe(start).expected(m); got > seconds && trial.order > leastOrder {
					t.Errorf("N = %d on %v: a trial of order %d is expected to take %.2f s of %g", n, grid, trial.order, got, seconds)
				}
				for _, nb := range blocksFor(n) {
					if p := trial.probe(choice{grid, nb, 1}); p.N > n || p.skipped+p.timed > p.panels || (p.panels-1)*nb >= p.N {
						t.Errorf("N = %d on %v has the probe %+v", n, grid, p)
					}
				}
			}
		}
	}
}

func TestAStretchIsTimedOnEveryRank(t *testing.T) {
	for _, shape := range gridsOf(4) {
		benchtest.Rig{Ranks: 5, Threads: 2}.RunStep(t, func(bench.Machine) bench.Step {
			return bench.Step{Run: func(e *bench.Env) {
				u := newTuner(e, trial{sweep(benchtest.Input(5000, 32, 1, 1))[0], 701, shortestSpan}, false)
				p := u.trial.probe(choice{shape, 32, 1})
				if l := u.timing(p); min(l.skipped, l.timed, l.update) <= 0 {
					t.Errorf("%+v on %v took %+v", p, shape, l)
				}
			}}
		})
	}
}

func TestTheWinnerOfTheTrialsRuns(t *testing.T) {
	for _, c := range []struct {
		ranks, n         int
		keepNB, keepGrid bool
	}{{4, 260, false, false}, {5, 130, true, false}, {3, 200, false, true}, {1, 50, true, false}, {2, 0, false, false}} {
		if c.n > 200 && testing.Short() {
			continue
		}
		tuning := Tuning{Start: benchtest.Input(c.n, 20, 1, c.ranks), KeepNB: c.keepNB, KeepGrid: c.keepGrid, Seconds: 3600, Fits: func(bench.Plan) bool { return true }}
		plan := benchtest.Rig{Ranks: c.ranks}.Run(t, func(m bench.Machine) []bench.Step { return tuning.Plan(m).Steps })
		values := func(keys ...string) (all []string) {
			for _, key := range keys {
				all = append(all, plan.Value(key).String())
			}
			return all
		}
		chosen, ran := values("Tuning_NB", "Tuning_nprow", "Tuning_npcol", "Tuning_bcast"), values("HPL_NB", "HPL_nprow", "HPL_npcol", "HPL_ctop")
		if fmt.Sprint(chosen) != fmt.Sprint(ran) || plan.Section("HPL").Verdict != shared.Passed ||
			plan.Value("HPLMaxProcs").Int() != plan.Value("HPL_nprow").Int()*plan.Value("HPL_npcol").Int() {
			t.Errorf("%+v: %v was chosen, and %v ran and %s", c, chosen, ran, plan.Section("HPL").Verdict)
		}
		table, blocks, grids := plan.Section("Tuning").Table("trials"), map[int]bool{}, map[string]bool{}
		for _, row := range table.Cases {
			blocks[table.Value(row, "nb").Int()], grids[table.Value(row, "grid").String()] = true, true
		}
		if (len(blocks) <= 1) != c.keepNB || (len(grids) <= 1) != (c.keepGrid || c.ranks == 1) || len(table.Cases) != plan.Value("Tuning_trials").Int() {
			t.Errorf("%+v: %d trials had the blocks %v and the grids %v", c, len(table.Cases), blocks, grids)
		}
	}
}

func TestTuningPlansOnlyForTheMemoryThatThereIs(t *testing.T) {
	m, in := benchtest.Machine(4), benchtest.Input(20_000, 128, 2, 2)
	limit := Step(m, in).AllBytes
	plan := Tuning{Start: in, Seconds: 60, Fits: func(p bench.Plan) bool { return p.Steps[0].AllBytes <= limit }}.Plan(m)
	if _, all := plan.Bytes(); all != limit || !plan.Steps[0].Once || plan.Steps[0].Section.Expected > 60 {
		t.Errorf("the plan needs %g bytes of %g, and its trials %g s", all, limit, plan.Steps[0].Section.Expected)
	}
}
