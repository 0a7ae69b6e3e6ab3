package fft

import (
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

// Distributed is a transform of a vector of which each rank holds one contiguous piece.
type Distributed struct {
	plan *Plan
	comm *comm.Comm
}

// NewDistributed prepares a transform of n points. The number of ranks must be a power of two
// whose square is at most n.
func NewDistributed(arena *mem.Arena, set *kernel.Set, c *comm.Comm, n int) *Distributed {
	return &Distributed{plan: newPart(arena, set, n, c.Size(), c.Rank()), comm: c}
}

// Phases holds the durations of the first exchange, the first pass, the second exchange, the second
// pass and the third exchange. An exchange includes its local reordering.
type Phases [5]time.Duration

// Forward writes this rank's piece of the transform to out, and destroys x.
func (d *Distributed) Forward(out, x []complex128) (phases Phases) {
	p, phase, start := d.plan, 0, time.Now()
	lap := func() {
		now := time.Now()
		phases[phase], phase, start = now.Sub(start), phase+1, now
	}

	transposeRuns(out, x, p.width2, p.parts, p.width1) // from whole rows to each rank's columns
	comm.Alltoall(d.comm, out, x)
	lap()
	p.firstPass(out, x)
	lap()
	comm.Alltoall(d.comm, out, x)
	lap()
	p.secondPass(out, x)
	lap()
	comm.Alltoall(d.comm, out, x)
	transposeRuns(out, x, p.parts, p.width1, p.width2) // and back to whole rows
	lap()
	return phases
}

// transposeRuns transposes a rows x cols matrix, stored by rows, whose elements are runs of numbers.
func transposeRuns(dst, src []complex128, rows, cols, run int) {
	for i := range rows {
		for j := range cols {
			copy(dst[(j*rows+i)*run:][:run], src[(i*cols+j)*run:])
		}
	}
}
