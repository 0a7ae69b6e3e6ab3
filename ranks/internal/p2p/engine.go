// Package p2p turns a transport's frames into messages that match on context, source and tag,
// in the order sent.
//
// A short message goes at once, against credit that bounds what its receiver must buffer. A long
// one, or one without credit, is offered, and moves only when its receive has been posted.
// Control frames need no credit, and every wait serves all peers in both directions.
//
// An Engine belongs to one goroutine. It panics with an error if the transport fails or a message
// is longer than its receive buffer, because no rank can go on from there.
package p2p

import (
	"cmp"
	"sync"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/tracer"
	"github.com/flopdeck/flopdeck/ranks/internal/transport"
	"github.com/flopdeck/flopdeck/shared"
)

// Any matches every source or every tag.
const Any = -1

const (
	// unexpectedBudget bounds the early messages that a rank buffers for all peers together,
	// until each peer's share is down to a few eager messages.
	unexpectedBudget = 16 << 20
	mostCredit       = 2 << 20
	// spinTime is long beside the 50 µs that waking a sleeper can take, and short beside a benchmark.
	spinTime = 5 * time.Millisecond
)

// Options tune an Engine. Every rank must use the same.
type Options struct {
	// Spin lets a wait poll for a while before it sleeps. It needs a CPU for each rank.
	Spin bool
	// NoEager makes every message wait for its receive, which exposes code that relies on buffering.
	NoEager bool
	// NoDirect keeps long messages in the transport's frames even where the sender's memory is within reach.
	NoDirect bool
	// Link slows the messages to those of an emulated network.
	Link shared.Link
}

// Engine is one rank's end of all point-to-point traffic over one transport.
type Engine struct {
	// Trace, unless it is nil, records both ends of every message.
	Trace *tracer.Recorder

	transport transport.Transport
	rank      int
	peers     []peer
	options   Options
	wire      *wire // nil without an emulated link; otherwise it is the transport too

	near      transport.NearPoller // nil unless the transport is one
	nearPolls int                  // since all links were polled

	posted     queue // receives that have no message yet
	backlog    []*peer
	early      int // messages that have no receive yet
	arrivals   uint64
	requests   []*Request // by ID
	idle       *Request
	spareEarly [bufferClasses]*earlyMessage

	moves uint64 // the polls that moved something
	// While asleep is set, nothing changes, and whoever holds resting may read the engine.
	resting sync.Mutex
	asleep  bool
}

type peer struct {
	rank   int
	link   transport.Link
	direct transport.DirectLink

	remote                 bool // its link is not among the near ones
	maxPayload, eagerLimit int

	sent, received uint32 // frames

	fullCredit int
	credit     int // what we may still send eagerly
	owed       int // credit that the peer has earned back

	// urgent holds eager messages, offers and control frames; they overtake bulk data.
	urgent, bulk queue
	refused      *Request // its frame is partly sent, and must go on first
	backlogged   bool
	refund       Request // carries credit when there is no other frame to ride on

	firstEarly, lastEarly *earlyMessage
	arriving              *Request // matched by Destination, and not yet delivered
}

// New returns an engine for one of size ranks.
func New(t transport.Transport, rank, size int, options Options) *Engine {
	traits := t.Traits()
	options.Spin = options.Spin && traits.Polled
	e := &Engine{transport: t, rank: rank, peers: make([]peer, size), options: options}
	if options.Spin {
		e.near, _ = t.(transport.NearPoller)
	}
	for i := range e.peers {
		p, link := &e.peers[i], &traits
		if p.remote = traits.Remote != nil && traits.Hosts != nil && traits.Hosts[i] != traits.Hosts[rank]; p.remote {
			link = traits.Remote
		}
		p.fullCredit = min(max(unexpectedBudget/size, 2*cost(link.EagerLimit)), mostCredit)
		p.rank, p.maxPayload, p.eagerLimit, p.credit = i, link.MaxPayload, link.EagerLimit, p.fullCredit
		if options.NoEager {
			p.eagerLimit = -1
		}
	}
	if !options.Link.IsZero() {
		e.wire = newWire(e, options.Link)
		e.transport, e.near = e.wire, nil
	}
	return e
}

// Rank returns the rank that the engine belongs to.
func (e *Engine) Rank() int { return e.rank }

// Size returns the number of ranks.
func (e *Engine) Size() int { return len(e.peers) }

// Traits returns those of the transport.
func (e *Engine) Traits() transport.Traits { return e.transport.Traits() }

// Close closes the transport.
func (e *Engine) Close() error { return e.transport.Close() }

// Connect opens the link to a peer now, so that no timed message has to.
func (e *Engine) Connect(rank int) {
	p := &e.peers[rank]
	if p.link != nil || rank == e.rank {
		return
	}
	link, err := e.transport.Open(rank)
	must(err)
	p.link = link
	if !e.options.NoDirect {
		p.direct, _ = link.(transport.DirectLink)
	}
}

// Progress moves what can be moved without waiting, and reports whether anything was.
func (e *Engine) Progress() bool { return e.poll(1) }

// poll covers all links once in so many calls, and the near ones otherwise. It is one function, as each call shows in the latency.
func (e *Engine) poll(sweepEvery int) (moved bool) {
	var err error
	if e.nearPolls++; e.near != nil && e.nearPolls < cmp.Or(sweepEvery, sweepForAny) {
		moved, err = e.near.PollNear((*sink)(e))
	} else {
		e.nearPolls = 0
		moved, err = e.transport.Poll((*sink)(e))
	}
	must(err)
	if len(e.backlog) > 0 {
		moved = e.flushBacklog() || moved
	}
	if moved {
		e.moves++
	}
	return moved
}

// Wait blocks until r is done.
func (e *Engine) Wait(r *Request) {
	var idle Idler
	if awaited := max(r.dest, r.source); e.near != nil && awaited != Any {
		if idle.sweepEvery = sweepForNear; e.peers[awaited].remote {
			idle.sweepEvery = 1
		}
	}
	for !r.done {
		idle.Step(e)
	}
}

// Idler paces a loop that waits for requests: it polls, then spins, then sleeps.
type Idler struct {
	polls int
	since time.Time
	// sweepEvery is the number of polls of which one covers all links. Zero means sweepForAny.
	sweepEvery int
}

// A system call takes longer than a message through shared memory. So a spinning rank
// asks its sockets the more seldom, the less likely they hold what it waits for.
const (
	sweepForAny  = 16
	sweepForNear = 512
)

// Step makes progress, and may sleep until there is some to make.
func (i *Idler) Step(e *Engine) {
	if e.poll(i.sweepEvery) {
		i.polls = 0
		return
	}
	if e.options.Spin {
		// Reading the clock takes longer than a poll of shared memory.
		const pollsPerLook = 256
		if i.polls++; i.polls%pollsPerLook != 0 {
			return
		}
		if i.polls == pollsPerLook {
			i.since = time.Now()
		}
		if time.Since(i.since) < spinTime {
			return
		}
	}
	e.sleep()
	e.nearPolls = sweepForNear // any link may have ended the sleep
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
