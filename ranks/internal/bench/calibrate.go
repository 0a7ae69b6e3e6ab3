package bench

import (
	"math"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/lcg"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

// Calibrate measures the rates in a fraction of a second, and gives every rank the same ones.
func Calibrate(world *comm.Comm, set *kernel.Set) Rates {
	var arena mem.Arena
	defer arena.Release()
	latency, bandwidth := calibrateRing(world, &arena)
	rates := []float64{0, 0, 0, 0, latency, bandwidth}
	if world.Rank() == 0 {
		rates[0], rates[3] = calibrateCore(&arena, set)
		rates[1], rates[2] = calibrateMemory(&arena, set)
	}
	comm.Bcast(world, rates, 0)
	return Rates{rates[0], rates[1], rates[2], rates[3], rates[4], rates[5]}
}

// FlopsPerCycle returns the width of a core's arithmetic: the power of two that a product comes close to.
func (r Rates) FlopsPerCycle() int {
	// A vector kernel reaches 65 to 100% of the peak, and the clock is measured within a few percent.
	return 1 << int(max(0, math.Ceil(math.Log2(r.Flops/r.Hertz/1.2))))
}

func calibrateCore(arena *mem.Arena, set *kernel.Set) (flops, hertz float64) {
	const n, steps = 384, 1 << 17
	link := 1
	e, a, c := blas.NewCrew(arena, set, nil, blas.Limits{Rows: n, Depth: n}), blas.New(arena, n, n), blas.New(arena, n, n)
	lcg.Fill(a.Data, 0, 1, 1)
	for start := clock.Now(); clock.Since(start) < 60*time.Millisecond; {
		flops = max(flops, 2*n*n*n/Timed(func() { e.Gemm(1, a, a, 0, c) }))
		hertz = max(hertz, chainLength*steps/Timed(func() { link = chain(link, steps) }))
	}
	return flops, hertz
}

const chainLength = 8

// chain takes chainLength cycles a step on any CPU: each operation takes one, and needs the one before.
//
//go:noinline
func chain(y, steps int) int {
	x := steps
	for range steps {
		x ^= y
		y += x
		x ^= y
		y += x
		x ^= y
		y += x
		x ^= y
		y += x
	}
	return y
}

func calibrateMemory(arena *mem.Arena, set *kernel.Set) (traffic, fresh float64) {
	const n, piece = 4 << 20, 1 << 16
	var x []float64
	fresh = 8 * n / Timed(func() { x = mem.Make[float64](arena, n) })
	traffic = 16 * n / Timed(func() {
		for i := 0; i < n; i += piece {
			set.Copy(x[i:i+piece], 0, x[(i+n/2)%n:], nil, true)
		}
	})
	return traffic, fresh
}

func calibrateRing(world *comm.Comm, arena *mem.Arena) (latency, bandwidth float64) {
	const long = 1 << 20
	out, in := mem.Make[byte](arena, long), mem.Make[byte](arena, long)
	next, previous := (world.Rank()+1)%world.Size(), (world.Rank()+world.Size()-1)%world.Size()
	pass := func(size, rounds int) float64 {
		world.Barrier()
		return Timed(func() {
			for range rounds {
				comm.Sendrecv(world, out[:size], next, in[:size], previous, 0)
			}
			world.Barrier()
		}) / float64(rounds)
	}
	pass(long, 1) // opens the links
	return min(pass(8, 30), pass(8, 30)), long / pass(long, 2)
}

// Tick returns the resolution of the clock in seconds: the largest step that divides all that it shows.
func Tick() float64 {
	start, tick := clock.Now(), time.Duration(0)
	for last, changes := tick, 0; changes < 20; {
		if now := clock.Since(start); now != last {
			last, changes = now, changes+1
			for now != 0 {
				tick, now = now, tick%now
			}
		}
	}
	return tick.Seconds()
}
