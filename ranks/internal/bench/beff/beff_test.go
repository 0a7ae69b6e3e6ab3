package beff

import (
	"math"
	"slices"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/shared"
)

func TestStride(t *testing.T) {
	for _, c := range []struct{ ranks, clients, want int }{
		{2, 5, 1}, {5, 0, 1}, {64, 64, 1}, {64, 1000, 1}, {64, 59, 1},
		{6, 5, 3}, {64, 58, 3}, {64, 32, 3}, {64, 22, 3}, // 2 becomes 3
		{64, 16, 5}, {64, 8, 11}, {64, 5, 13}, {1024, 42, 29}, // up to a prime
	} {
		if got := stride(c.ranks, c.clients); got != c.want {
			t.Errorf("stride(%d, %d) = %d, want %d", c.ranks, c.clients, got, c.want)
		}
	}
}

func TestLongerLoops(t *testing.T) {
	for loops, want := range map[int]int{1: 2, 2: 3, 5: 7, 8: 12} {
		if got := longer(loops); got != want {
			t.Errorf("longer(%d) = %d, want %d", loops, got, want)
		}
	}
}

func TestAShortenedRunSamplesPairsAndSaysSoOnce(t *testing.T) {
	s := benchtest.Rig{Ranks: 7}.RunStep(t, func(m bench.Machine) bench.Step { return Step(m, 100, 1e-12) })
	// Senders 0, 3 and 6 meet responders 6, 3 and 0.
	if table := s.Table("pingpong"); table.Value(table.Cases[0], "pairs").Int() != 6 || s.Verdict != shared.Passed {
		t.Errorf("%s with %v", s.Verdict, table.Cases)
	}
	if got := s.Figure("AvgPingPongLatency_usec").Caveats; !slices.Equal(got, []shared.Caveat{otherSize, shortened}) {
		t.Errorf("the caveats are %v", got)
	}
}

func TestADamagedMessageFails(t *testing.T) {
	const long = 1001
	for _, tag := range []int{pingTag, rightwardTag, leftwardTag} {
		for place, want := range map[int]shared.Verdict{0: shared.Failed, long - 1: shared.Failed, long / 2: shared.Passed} {
			rig := benchtest.Rig{Ranks: 2, Tamper: func(sentWith int, payload []byte) {
				if sentWith == tag && len(payload) == long {
					payload[place]++
				}
			}}
			if s := rig.RunStep(t, func(m bench.Machine) bench.Step { return Step(m, long, math.Inf(1)) }); s.Verdict != want {
				t.Errorf("with byte %d of tag %d damaged, the verdict is %q, want %q", place, tag, s.Verdict, want)
			}
		}
	}
}
