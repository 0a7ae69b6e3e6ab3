package randomaccess

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/commtest"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared"
)

var generators = []Generator{Plain, LCG}

func TestKnownValues(t *testing.T) {
	for _, c := range []struct {
		g    Generator
		k    int
		want uint64
	}{
		{Plain, 64, 0x7}, {Plain, 4096, 0x13}, {Plain, 1000000, 0xc0de85b06ad60981}, {Plain, 1317624576693539401, 1},
		{LCG, 1, 6364136223846793006}, {LCG, 2, 13885033948157127959},
	} {
		if got := c.g.at(c.k); got != c.want {
			t.Errorf("%s: v(%d) = %#x, want %#x", c.g.name(), c.k, got, c.want)
		}
	}
}

func TestJumpingEqualsStepping(t *testing.T) {
	for _, g := range generators {
		for k, v := 0, uint64(1); k < 3000; k, v = k+1, g.next(v) {
			if got := g.at(k); got != v {
				t.Fatalf("%s: v(%d) = %#x, want %#x", g.name(), k, got, v)
			}
		}
	}
}

func TestSlicesCoverTheTable(t *testing.T) {
	for _, g := range generators {
		for _, words := range []int{2, 64, 1024} {
			for ranks := 1; ranks <= 67; ranks++ {
				s, word := newSlicing(g, words, ranks), 0
				for rank := range ranks {
					if s.first(rank) != word {
						t.Fatalf("%d words on %d: rank %d starts at %d, want %d", words, ranks, rank, s.first(rank), word)
					}
					for end := word + (words+ranks-1-rank)/ranks; word < end; word++ {
						if got := s.owner(uint64(word) << g.shift(words)); got != rank {
							t.Fatalf("%d words on %d: word %d belongs to %d, want %d", words, ranks, word, got, rank)
						}
					}
				}
				if s.first(ranks) != words {
					t.Fatalf("%d words on %d: the slices end at %d", words, ranks, s.first(ranks))
				}
			}
		}
	}
}

// serial returns the table after a full run, straight from the definition.
func serial(g Generator, words int) []uint64 {
	table, v := make([]uint64, words), uint64(1)
	reset(table, 0)
	for range 4 * words {
		if v = g.next(v); g == LCG {
			table[v>>(64-bits.TrailingZeros(uint(words)))] ^= v
		} else {
			table[v%uint64(words)] ^= v
		}
	}
	return table
}

func TestGlobalUpdatesAreThePrescribedOnesWithinTheLookAhead(t *testing.T) {
	const words = 1 << 14
	for _, g := range generators {
		want := serial(g, words)
		for _, ranks := range []int{1, 2, 3, 4, 7} {
			commtest.Run(t, ranks, func(world *comm.Comm) {
				set := *kernel.Best()
				e := &bench.Env{World: world, Kernels: &set, Arena: &mem.Arena{}}
				defer e.Arena.Release()
				u, mostHeld := newUpdater(e, g, words), 0
				// Every draw is followed by a call for the rank's own bucket.
				set.ApplyUpdates = func(table, values []uint64, shift int, mask, first uint64) {
					held := 0
					if cap(values) != cap(u.inbox) || &values[:1][0] != &u.inbox[0] {
						held = len(values)
					}
					for _, count := range u.counts {
						held += count
					}
					mostHeld = max(mostHeld, held, len(values))
					kernel.Best().ApplyUpdates(table, values, shift, mask, first)
				}
				reset(u.table, u.start)
				u.run(4 * len(u.table))
				if !slices.Equal(u.table, want[u.start:][:len(u.table)]) {
					t.Errorf("%s: rank %d of %d has the wrong slice", g.name(), world.Rank(), ranks)
				}
				if mostHeld > 1024 {
					t.Errorf("%s: rank %d of %d held %d updates", g.name(), world.Rank(), ranks, mostHeld)
				}
			})
		}
	}
}

func TestTimeBound(t *testing.T) {
	const words, ranks = 4096, 3
	idle := *kernel.Best()
	idle.ApplyUpdates = func(_, _ []uint64, _ int, _, _ uint64) {}
	for _, c := range []struct {
		bound   float64
		set     *kernel.Set
		updates int
		want    shared.Verdict
	}{
		{1e9, kernel.Best(), 4 * words, shared.Passed},
		{1e-15, kernel.Best(), ranks, shared.Passed},
		{1e-15, &idle, ranks, shared.Failed}, // though under 1% of the table is wrong
	} {
		rig := benchtest.Rig{Ranks: ranks, Kernels: func(int) *kernel.Set { return c.set }}
		s := rig.RunStep(t, func(m bench.Machine) bench.Step { return GlobalStep(m, Plain, words, c.bound) })
		made, cut := s.Value("MPIRandomAccess_ExeUpdates").Int(), slices.Contains(s.Figure("MPIRandomAccess_GUPs").Caveats, timeBoundReached)
		if made != c.updates || cut != (made < 4*words) || s.Verdict != c.want {
			t.Errorf("bound %g: %s after %d updates, caveat %t; want %s after %d", c.bound, s.Verdict, made, cut, c.want, c.updates)
		}
	}
}
