package ptrans

import (
	"slices"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/shared"
)

func TestCases(t *testing.T) {
	in := &shared.HPLInput{
		Grids: []shared.Grid{{P: 1, Q: 2}, {P: 2, Q: 2}}, N: []int{1000, 201}, NB: []int{80},
		PtransN: []int{474, 475, 900}, PtransNB: []int{40}, // 0.9486·1000/2 is 474.3
	}
	var want []testCase
	for _, grid := range in.Grids {
		for _, n := range []int{475, 900, 500, 100} {
			want = append(want, testCase{grid, n, 40}, testCase{grid, n, 80})
		}
	}
	if got := cases(in); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEntriesFollowTheGenerator(t *testing.T) {
	const n = 5
	whole := dist.Axis{Block: 2, Parts: 1}
	m, s := blas.Dense(n, n, make([]float64, n*n)), int64(100)
	layout{n, whole, whole}.generate(m, seedA)
	for i, got := range m.Data {
		if s = (1103515245*s + 12345) % (1 << 31); got != 1-2*float64(s)/(1<<31) {
			t.Fatalf("entry %d is %g for the state %d", i, got, s)
		}
	}
}

func TestSweepScoresTheBestCaseByItsWorstRun(t *testing.T) {
	in := benchtest.Input(75, 1, 2, 3)
	in.Grids, in.PtransN, in.PtransNB = append(in.Grids, shared.Grid{P: 2, Q: 2}, shared.Grid{P: 3, Q: 1}), []int{290}, []int{131, 1 << 26}
	s := benchtest.Rig{Ranks: 6}.RunStep(t, func(m bench.Machine) bench.Step { return Step(m, in) })
	runs, best := s.Table("runs"), 0.0
	for group := range slices.Chunk(runs.Cases, 5) {
		n, slowest := runs.Value(group[0], "n").Float(), 0.0
		for _, c := range group {
			slowest = max(slowest, runs.Value(c, "time").Float())
		}
		best = max(best, 8*n*n/slowest/1e9)
	}
	if got := s.Value("PTRANS_GBs").Float(); got != best || len(runs.Cases) != 5*18 || s.Verdict != shared.Passed {
		t.Errorf("%s with %g GB/s from %d runs, want %g from 90", s.Verdict, got, len(runs.Cases), best)
	}
}
