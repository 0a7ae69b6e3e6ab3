package roofline

import (
	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

const (
	// stripBytes lets both operands stay in a level-1 cache of 32 KiB.
	stripBytes  = 24 << 10
	peakTrials  = 6
	peakSeconds = 0.02
)

// tile is one product of the matrix kernel. Its numbers are small and whole, so every sum is exact.
type tile struct {
	set     *kernel.Set
	depth   int
	a, b, c []float64
}

func newTile(arena *mem.Arena, set *kernel.Set) tile {
	t := tile{set: set, depth: stripBytes / 8 / (set.MR + set.NR) / 4 * 4}
	t.a, t.b, t.c = mem.Make[float64](arena, set.MR*t.depth), mem.Make[float64](arena, set.NR*t.depth), mem.Make[float64](arena, set.MR*set.NR)
	for i := range t.a {
		t.a[i] = float64(1 + i%7)
	}
	for i := range t.b {
		t.b[i] = float64(1 + i%5)
	}
	return t
}

func (t tile) flops() float64 { return float64(2 * len(t.c) * t.depth) }

func (t tile) accumulate(times int) {
	for range times {
		t.set.Multiply(1, t.depth, 1, t.a, t.b, 1, t.c, t.set.MR)
	}
}

// holds reports whether c is the product added up so many times.
func (t tile) holds(times int) bool {
	mr, nr := t.set.MR, t.set.NR
	for i, got := range t.c {
		sum := 0.0
		for p := range t.depth {
			sum += t.a[p*mr+i%mr] * t.b[p*nr+i/mr]
		}
		if got != float64(times)*sum {
			return false
		}
	}
	return true
}

// measurePeak has every thread of every rank repeat a product that never leaves its level-1 cache.
// It returns the GFlop/s of all together, and whether this rank's sums are right.
func measurePeak(e *bench.Env) (gflops float64, passed bool) {
	defer e.Arena.Release()
	tiles := make([]tile, e.Team.Size())
	for i := range tiles {
		tiles[i] = newTile(e.Arena, e.Kernels)
	}
	threads := len(tiles) * e.World.Size()
	times := 1 + int(peakSeconds/e.Machine.Seconds(bench.Work{Flops: tiles[0].flops()}, threads))
	work := func(thread int) { tiles[thread].accumulate(times) }
	trial := func() {
		e.Team.Run(work)
		e.World.Barrier()
	}
	for range peakTrials {
		e.World.Barrier()
		seconds := comm.AllreduceOne(e.World, bench.Timed(trial), comm.Max)
		gflops = max(gflops, float64(threads*times)*tiles[0].flops()/seconds/1e9)
	}
	for _, t := range tiles {
		if !t.holds(peakTrials * times) {
			return gflops, false
		}
	}
	return gflops, true
}
