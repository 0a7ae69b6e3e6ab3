package roofline

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

const (
	lineBytes, lineWords = 64, 8
	probeTrials          = 5
	// A trial moves at least trialBytes, or makes trialLoads.
	trialBytes, trialLoads = 16 << 20, 1 << 18
)

// probe times the start of one buffer, as vectors or as a chain of pointers.
type probe struct {
	set   *kernel.Set
	words []uint64
	// order lists the lines as the chain visits them.
	order []uint32
}

func newProbe(arena *mem.Arena, set *kernel.Set, largest int) *probe {
	return &probe{set, mem.Make[uint64](arena, largest/8), mem.Make[uint32](arena, largest/lineBytes)}
}

func probeBytes(largest int) float64 { return float64(largest + 4*largest/lineBytes) }

func probeSeconds(m bench.Machine, size int) float64 {
	const missCycles = 300
	missed := min(1, float64(size)/float64(cmp.Or(m.RankCache, m.Cache, size)))
	return m.Seconds(bench.Work{
		Traffic: probeTrials * float64(max(size, trialBytes)) * max(missed, 0.2),
		Cycles:  probeTrials*trialLoads*(10+missed*missCycles) + 1.5*float64(size),
	}, 1)
}

// bandwidth returns the best GB/s of a Triad whose three vectors fill size bytes, and whether its sums are right.
// Each pass adds to what the last one wrote, so none can be left out.
func (p *probe) bandwidth(size int) (rate float64, passed bool) {
	const piece = 1 << 16
	n, all := size/3/lineBytes*lineWords, mem.As[float64](mem.Bytes(p.words))
	a, b, c := all[:n], all[n:2*n], all[2*n:3*n]
	for i := range n {
		a[i], b[i], c[i] = 0, 0, float64(1+i%8)
	}
	passes := max(1, trialBytes/size)
	trial := func() {
		for range passes {
			for i := 0; i < n; i += piece {
				p.set.Triad(a[i:min(i+piece, n)], 2, c[i:], b[i:], false)
			}
			a, b = b, a
		}
	}
	for range probeTrials {
		rate = max(rate, float64(24*n*passes)/bench.Timed(trial)/1e9)
	}
	for i, sum := range b {
		if sum != float64(2*probeTrials*passes*(1+i%8)) {
			return rate, false
		}
	}
	return rate, true
}

// link joins the lines of size bytes in one ring, in an order that no prefetcher can guess.
func (p *probe) link(size int) {
	p.order = p.order[:size/lineBytes]
	for i := range p.order {
		j := rand.IntN(i + 1)
		p.order[i] = p.order[j]
		p.order[j] = uint32(i)
	}
	for i := range p.order {
		p.words[p.place(i)] = p.place(i + 1)
	}
}

// place returns the word at which the chain stands after so many loads.
func (p *probe) place(loads int) uint64 { return lineWords * uint64(p.order[loads%len(p.order)]) }

// latency returns the best nanoseconds for a load along the ring, and whether each trial ended where it should.
func (p *probe) latency() (nanoseconds float64, passed bool) {
	// An odd count is no whole number of turns, after which a chain that stood still would pass.
	const loads = trialLoads + 1
	at := p.place(0)
	trial := func() { at = follow(p.words, at, loads) }
	nanoseconds, passed = math.Inf(1), true
	for i := range probeTrials {
		nanoseconds = min(nanoseconds, 1e9*bench.Timed(trial)/loads)
		passed = passed && at == p.place((i+1)*loads)
	}
	return nanoseconds, passed
}

// follow is a function of its own so that at stays in a register.
//
//go:noinline
func follow(words []uint64, at uint64, loads int) uint64 {
	for range loads {
		at = words[at]
	}
	return at
}
