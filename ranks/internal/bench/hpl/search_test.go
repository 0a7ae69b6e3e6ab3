package hpl

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
	"github.com/flopdeck/flopdeck/shared"
)

// A surface is a made-up machine. Its best block depends on the grid, and some blocks happen to suit it.
type surface struct {
	space
	rates map[choice]float64
	best  float64
}

func newSurface(random *rand.Rand) surface {
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	grids := gridsOf([]int{1, 2, 4, 6, 7, 12, 16, 48, 64, 256}[random.IntN(10)])
	s := surface{space{grids, blocksFor(1 << 16), choice{grids[(len(grids)-1)/2], 256, 1}}, map[choice]float64{}, 0}
	narrow, wide, aspect, fussiness := between(4, 40), between(1e-4, 1e-3), between(-2.5, 0.5), between(0.01, 0.08)
	var bcastCosts [6]float64
	for i := range bcastCosts {
		bcastCosts[i] = between(0, 0.15)
	}
	for _, nb := range s.blocks {
		luck := between(0, 0.04)
		for _, g := range grids {
			skew := math.Log2(float64(g.P)/float64(g.Q)) - aspect
			for _, bcast := range broadcastsFor(g.Q) {
				cost := 1 + luck + narrow/float64(nb) + wide*float64(nb)*math.Pow(float64(g.Q), 0.25) + fussiness*skew*skew + bcastCosts[bcast]*(1-1/float64(g.Q))
				s.rates[choice{g, nb, bcast}] = float64(g.P*g.Q) / cost
				s.best = max(s.best, float64(g.P*g.Q)/cost)
			}
		}
	}
	return s
}

// search returns one whose rates scatter by 1.5%, and of which every twentieth is up to 30% too low.
// Its trials take slowness times their estimates, and a tenth more or less.
func (s surface) search(t *testing.T, random *rand.Rand, budget, slowness float64) *search {
	estimate := func(c choice) float64 { return 0.25 + float64(c.nb*c.grid.Q)/float64(256*s.start.grid.Q)*0.75 }
	return &search{space: s.space, budget: budget, estimate: estimate, measure: func(c choice) (float64, float64) {
		rate, valid := s.rates[c]
		if !valid {
			t.Fatalf("%+v is outside the space", c)
		}
		if random.IntN(20) == 0 {
			rate *= 1 - 0.3*random.Float64()
		}
		return rate * (1 + 0.015*random.NormFloat64()), slowness * estimate(c) * (0.9 + 0.2*random.Float64())
	}}
}

func TestTheSearchComesWithinFivePercentOfASweep(t *testing.T) {
	machines := commtest.Effort(3000, 500)
	misses, untunedMisses := 0, 0
	for seed := range uint64(machines) {
		random := rand.New(rand.NewPCG(seed, 1))
		machine := newSurface(random)
		s := machine.search(t, random, 0, 1)
		s.budget = float64(s.usualTrials()) * s.estimate(s.costly()) // as a plan sizes its trials
		winner := s.run()
		share := machine.rates[winner] / machine.best
		if share < 0.9 || s.spent > 1.02*s.budget || s.trials > s.mostTrials() {
			t.Errorf("seed %d: %+v has %.3f of the best rate, after %d trials in %.1f s of %g", seed, winner, share, s.trials, s.spent, s.budget)
		}
		if share < 0.95 {
			misses++
		}
		if machine.rates[machine.start] < 0.95*machine.best {
			untunedMisses++
		}
	}
	// Noise can fool any search now and then. The start's misses show that the surfaces are not easy.
	if misses > machines/500 || untunedMisses < machines/2 {
		t.Errorf("of %d searches, %d miss the best by over 5%%, and %d of their starts do", machines, misses, untunedMisses)
	}
}

func TestTheSearchKeepsItsBudgetWhenEstimatesAreWrong(t *testing.T) {
	for seed := range commtest.Effort[uint64](300, 40) {
		random := rand.New(rand.NewPCG(seed, 2))
		slowness := []float64{0.1, 1, 3, 10}[seed%4]
		s := newSurface(random).search(t, random, 12+30*random.Float64(), slowness)
		if s.run(); s.trials == 0 || s.spent > 1.1*s.budget || s.trials > s.mostTrials() {
			t.Errorf("seed %d: %d trials took %.1f s of %.1f", seed, s.trials, s.spent, s.budget)
		}
	}
}

func TestTheSearchSkipsWhatItCannotAfford(t *testing.T) {
	grid := shared.Grid{P: 1, Q: 2}
	var tried []int
	s := search{
		space:    space{[]shared.Grid{grid}, []int{32, 64, 128, 256}, choice{grid, 64, 1}},
		estimate: func(c choice) float64 { return map[bool]float64{false: 1, true: math.Inf(1)}[c.nb == 256] },
		measure: func(c choice) (float64, float64) {
			tried = append(tried, c.nb)
			return float64(c.nb), 1
		},
	}
	if s.budget = 0.5; s.run() != s.start || len(tried) > 0 {
		t.Errorf("without time for one trial, it tried %v", tried)
	}
	if s.budget = 100; s.run().nb != 128 || slices.Contains(tried, 256) {
		t.Errorf("without memory for 256, it tried %v", tried)
	}
}

func TestGridsRunFromFlatToTall(t *testing.T) {
	for ranks, want := range map[int][]shared.Grid{
		1: {{P: 1, Q: 1}},
		3: {{P: 1, Q: 3}, {P: 3, Q: 1}},
		4: {{P: 1, Q: 4}, {P: 2, Q: 2}, {P: 4, Q: 1}},
		7: {{P: 1, Q: 7}, {P: 2, Q: 3}, {P: 3, Q: 2}, {P: 7, Q: 1}},
	} {
		if got := gridsOf(ranks); !slices.Equal(got, want) {
			t.Errorf("%d ranks have the grids %v, want %v", ranks, got, want)
		}
	}
}
