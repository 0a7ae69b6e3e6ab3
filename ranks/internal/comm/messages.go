package comm

import (
	"math/bits"

	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
)

// Any matches all, as the source or the tag of a receive. Other tags are from 0 to 2^31-1.
const Any = p2p.Any

// Status describes a message that was received.
type Status struct {
	Source, Tag int
	// Count is the number of elements.
	Count int
}

// Request is a send or a receive under way. Its buffer belongs to it until it completes,
// which turns it into the zero Request. Waiting for that returns at once.
type Request struct {
	comm    *Comm
	pending *p2p.Request
	shift   int // log2 of the element size
}

func (c *Comm) world(rank int) int {
	if rank == Any {
		return Any
	}
	return c.members[rank]
}

func isend[T Element](c *Comm, data []T, dest, tag int) Request {
	return Request{c, c.engine.Isend(mem.Bytes(data), c.members[dest], tag, c.context), bits.TrailingZeros(uint(mem.SizeOf[T]()))}
}

func irecv[T Element](c *Comm, data []T, source, tag int) Request {
	return Request{c, c.engine.Irecv(mem.Bytes(data), c.world(source), tag, c.context), bits.TrailingZeros(uint(mem.SizeOf[T]()))}
}

// finish waits for r, and returns its status and its length in bytes.
func (r *Request) finish() (Status, int) {
	c, shift := r.comm, r.shift
	got := c.engine.Finish(r.pending)
	*r = Request{}
	if got.Source != Any {
		got.Source = c.places[got.Source]
	}
	return Status{Source: got.Source, Tag: got.Tag, Count: got.Length >> shift}, got.Length
}

// Send sends data to a rank, and returns when data may be changed. That may be only once the
// receive is posted, however short the message.
func Send[T Element](c *Comm, data []T, dest, tag int) {
	c.monitor.enter(CallSend, c.members[dest])
	c.monitor.leave(c.engine.Finish(c.engine.Isend(mem.Bytes(data), c.members[dest], tag, c.context)).Length)
}

// Recv receives a message of at most len(data) elements.
func Recv[T Element](c *Comm, data []T, source, tag int) Status {
	c.monitor.enter(CallRecv, c.world(source))
	r := irecv(c, data, source, tag)
	status, length := r.finish()
	c.monitor.peer = c.members[status.Source]
	c.monitor.leave(length)
	return status
}

// Isend starts a [Send].
func Isend[T Element](c *Comm, data []T, dest, tag int) Request {
	c.monitor.enter(CallIsend, c.members[dest])
	r := isend(c, data, dest, tag)
	c.monitor.leave(len(data) << r.shift)
	return r
}

// Irecv starts a [Recv].
func Irecv[T Element](c *Comm, data []T, source, tag int) Request {
	c.monitor.enter(CallIrecv, c.world(source))
	r := irecv(c, data, source, tag)
	c.monitor.leave(len(data) << r.shift)
	return r
}

// Sendrecv sends and receives at once, so that ranks in a ring cannot block one another.
func Sendrecv[T Element](c *Comm, out []T, dest int, in []T, source, tag int) Status {
	c.monitor.enter(CallSendrecv, c.members[dest])
	sending, receiving := isend(c, out, dest, tag), irecv(c, in, source, tag)
	status, _ := receiving.finish()
	_, length := sending.finish()
	c.monitor.leave(length)
	return status
}

// Active reports whether r has yet to be completed by a wait or a test.
func (r *Request) Active() bool { return r.pending != nil }

// Wait completes r.
func (r *Request) Wait() Status {
	if !r.Active() {
		return Status{}
	}
	monitor := r.comm.monitor
	monitor.enter(CallWait, noPeer)
	status, length := r.finish()
	monitor.leave(length)
	return status
}

// Test completes r if that needs no waiting, and reports whether it is complete.
func (r *Request) Test() (status Status, complete bool) {
	if !r.Active() {
		return status, true
	}
	c := r.comm
	c.monitor.enter(CallTest, noPeer)
	if !r.pending.Done() {
		c.engine.Progress()
	}
	if complete = r.pending.Done(); complete {
		status, _ = r.finish()
	}
	c.monitor.leave(0)
	return status, complete
}

// Waitall completes all requests.
func (c *Comm) Waitall(requests []Request) { c.WaitallWith(requests, nil) }

// WaitallWith is Waitall that passes on the status of each request that was active, with its index.
func (c *Comm) WaitallWith(requests []Request, completed func(int, Status)) {
	c.monitor.enter(CallWaitall, noPeer)
	total := 0
	for i := range requests {
		if requests[i].Active() {
			status, length := requests[i].finish()
			if total += length; completed != nil {
				completed(i, status)
			}
		}
	}
	c.monitor.leave(total)
}

// Waitany completes one of the active requests and returns its index, or -1 if none is active.
func (c *Comm) Waitany(requests []Request) (int, Status) {
	c.monitor.enter(CallWaitany, noPeer)
	for idle := (p2p.Idler{}); ; idle.Step(c.engine) {
		active := false
		for i := range requests {
			r := &requests[i]
			if r.Active() && r.pending.Done() {
				status, length := r.finish()
				c.monitor.leave(length)
				return i, status
			}
			active = active || r.Active()
		}
		if !active {
			c.monitor.leave(0)
			return -1, Status{}
		}
	}
}
