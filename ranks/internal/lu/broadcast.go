package lu

import (
	"math/bits"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
)

// The ways for a panel to travel along a grid row; 0 is one ring. Each is followed by its modified form,
// in which the owner's neighbour is served first and passes nothing on, because it factors the next panel.
const (
	twoRings = 2
	long     = 4
)

// A broadcast moves a panel without blocking. It is a list of transfers in stages, and starts
// each stage when the one before is complete.
type broadcast struct {
	row       *comm.Comm
	requests  []comm.Request
	transfers []transfer
	next      int // the first transfer that has not been started
	stage     int // the number of stages listed so far
	// needed is how many transfers must have started before the panel may be used. By then it has
	// arrived, and nobody else waits for this rank to start anything.
	needed    int
	root, tag int
}

type transfer struct {
	stage, peer int
	send        bool
	data        []float64
}

func newBroadcast(row *comm.Comm, requests []comm.Request) broadcast {
	return broadcast{row: row, requests: requests, transfers: make([]transfer, 0, 3*row.Size()+2)}
}

// start lists this rank's transfers. In them, ranks are counted from the root.
func (b *broadcast) start(panel []float64, variant, root, tag int) {
	size := b.row.Size()
	b.transfers, b.next, b.stage, b.root, b.tag = b.transfers[:0], 0, 0, root, tag
	me, skipped := (b.row.Rank()-root+size)%size, min(variant%2, size-1)
	if skipped == 1 && me <= 1 {
		b.add(1-me, me == 0, panel)
	}
	switch {
	case skipped == 1 && me == 1:
	case variant >= long:
		b.scatterAndRoll(panel, max(0, me-skipped), size-skipped, skipped)
	case variant >= twoRings:
		second := max(size/2, 1+skipped)
		b.chain(panel, me, 1+skipped, second)
		b.chain(panel, me, second, size)
	default:
		b.chain(panel, me, 1+skipped, size)
	}
	// An empty last stage marks the point at which all receives are complete.
	if last := len(b.transfers) - 1; last >= 0 && !b.transfers[last].send {
		b.stage++
		b.add(-1, true, nil)
	}
	if b.needed = len(b.transfers); me == 0 {
		b.needed = 0
	}
	b.advance()
}

func (b *broadcast) add(peer int, send bool, data []float64) {
	b.transfers = append(b.transfers, transfer{b.stage, peer, send, data})
}

// chain passes the panel from the root through the ranks from first up to end.
func (b *broadcast) chain(panel []float64, me, first, end int) {
	switch {
	case me == 0 && first < end:
		b.add(first, true, panel)
	case me >= first && me < end:
		previous := me - 1
		if me == first {
			previous = 0
		}
		b.add(previous, false, panel)
		if b.stage++; me+1 < end {
			b.add(me+1, true, panel)
		}
	}
}

// scatterAndRoll spreads pieces down a binomial tree and passes them round a ring. Me and size count
// the ranks that take part, which are the root and those after the skipped one.
func (b *broadcast) scatterAndRoll(panel []float64, me, size, skipped int) {
	peer := func(i int) int { return i + min(i, skipped) }
	pieces := func(from, to int) []float64 { return panel[from*len(panel)/size : min(to, size)*len(panel)/size] }
	reach := 1 << bits.Len(uint(size-1))
	if me > 0 {
		reach = me & -me
		b.add(peer(me-reach), false, pieces(me, me+reach))
		b.stage++
	}
	for step := reach / 2; step > 0; step /= 2 {
		if child := me + step; child < size {
			b.add(peer(child), true, pieces(child, child+step))
		}
	}
	for step := range size - 1 {
		if me > 0 {
			b.stage++ // the root has everything, so its sends need no order but their own
		}
		out, in := (me-step+size)%size, (me-step-1+size)%size
		if me+1 < size {
			b.add(peer(me+1), true, pieces(out, out+1))
		}
		if me > 0 {
			b.add(peer(me-1), false, pieces(in, in+1))
		}
	}
}

func (b *broadcast) busy() bool {
	for i := range b.requests {
		if b.requests[i].Active() {
			return true
		}
	}
	return false
}

// advance starts the next stage if the current one is complete.
func (b *broadcast) advance() {
	if b.next == len(b.transfers) || b.busy() {
		return
	}
	stage := b.transfers[b.next].stage
	for i := 0; b.next < len(b.transfers) && b.transfers[b.next].stage == stage; i, b.next = i+1, b.next+1 {
		switch t := b.transfers[b.next]; {
		case t.peer < 0:
		case t.send:
			b.requests[i] = comm.Isend(b.row, t.data, (t.peer+b.root)%b.row.Size(), b.tag)
		default:
			b.requests[i] = comm.Irecv(b.row, t.data, (t.peer+b.root)%b.row.Size(), b.tag)
		}
	}
}

func (b *broadcast) poll() {
	for i := range b.requests {
		b.requests[i].Test()
	}
	b.advance()
}

func (b *broadcast) delivered() bool { return b.next >= b.needed }
func (b *broadcast) finished() bool  { return b.next == len(b.transfers) && !b.busy() }
