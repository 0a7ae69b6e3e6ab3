package fft

import (
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/team"
)

// Distributed is a transform of a vector of which each rank holds one contiguous piece.
// What a rank would send to itself is never copied: the passes read and write it where it lies.
type Distributed struct {
	plan *Plan
	comm *comm.Comm
	// outgoing has a block for each other rank, which starts gives. So has the start of the work vector,
	// for what comes in; its last block holds this rank's own groups.
	outgoing []complex128
	starts   []int
}

// DistributedPoints returns the points that a rank holds beside its two vectors.
func DistributedPoints(n, ranks int) int { return n / ranks / ranks * (ranks - 1) }

// NewDistributed prepares a transform of n points. The number of ranks must be a power of two
// whose square is at most n.
func NewDistributed(arena *mem.Arena, set *kernel.Set, threads *team.Team, c *comm.Comm, n int) *Distributed {
	d := &Distributed{
		plan: newPart(arena, set, threads, n, c.Size(), c.Rank()), comm: c,
		outgoing: mem.Make[complex128](arena, DistributedPoints(n, c.Size())), starts: make([]int, c.Size()+1),
	}
	for rank := range c.Size() {
		if d.starts[rank+1] = d.starts[rank]; rank != c.Rank() {
			d.starts[rank+1] += n / c.Size() / c.Size()
		}
	}
	return d
}

// Phases holds the durations of the first exchange, the first pass, the second exchange, the second
// pass and the third exchange. An exchange includes its local reordering.
type Phases [5]time.Duration

// Forward transforms this rank's piece x in place. It overwrites work, which is as long.
func (d *Distributed) Forward(x, work []complex128) (phases Phases) {
	p, phase, start := d.plan, 0, clock.Now()
	lap := func() {
		now := clock.Now()
		phases[phase], phase, start = now.Sub(start), phase+1, now
	}
	incoming, ownGroups := work[:len(d.outgoing)], piece{data: work[len(d.outgoing):]}
	exchange := func() { comm.Alltoallv(d.comm, d.outgoing, d.starts, incoming, d.starts) }

	d.eachRun(d.outgoing, x, p.width1, func(block, whole []complex128) { d.move(block, whole) })
	exchange()
	lap()
	d.place(p.from, incoming, p.width1, piece{x[p.part*p.width1:], p.second.length})
	d.place(p.to, d.outgoing, 0, ownGroups)
	p.team.Run(p.firstPass)
	lap()
	exchange()
	lap()
	d.place(p.from, incoming, 0, ownGroups)
	d.place(p.to, d.outgoing, p.width2, piece{x[p.part*p.width2:], p.first.length})
	p.team.Run(p.secondPass)
	lap()
	exchange()
	d.eachRun(incoming, x, p.width2, func(block, whole []complex128) { d.move(whole, block) })
	lap()
	return phases
}

// place puts the other ranks' pieces in their blocks of a buffer.
func (d *Distributed) place(pieces []piece, buffer []complex128, stride int, own piece) {
	for rank := range pieces {
		pieces[rank] = piece{buffer[d.starts[rank]:d.starts[rank+1]], stride}
	}
	pieces[d.plan.part] = own
}

// eachRun pairs the rows of the other ranks' blocks with their places in this rank's whole rows.
func (d *Distributed) eachRun(blocks, x []complex128, width int, do func(block, whole []complex128)) {
	ranks := d.plan.parts
	for row := range len(x) / ranks / width {
		for rank := range ranks {
			if rank != d.plan.part {
				do(blocks[d.starts[rank]+row*width:][:width], x[(row*ranks+rank)*width:][:width])
			}
		}
	}
}

// move copies a run, past the caches if it is long enough to pay for the fence that follows.
func (d *Distributed) move(dst, src []complex128) {
	d.plan.set.Copy(reals(dst), 0, reals(src), nil, d.plan.streaming && len(dst) >= 256)
}
