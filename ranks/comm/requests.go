package comm

import (
	"slices"

	inner "github.com/flopdeck/flopdeck/ranks/internal/comm"
)

// Request is a send or a receive under way. Its buffer must be left alone until a wait or a test has completed it.
// A nil Request counts as complete.
type Request struct {
	comm    *Comm
	pending inner.Request
	status  Status
}

// Isend starts a [Send], and returns at once.
func Isend[T Element](c *Comm, data []T, dest, tag int) *Request {
	r := &Request{comm: c, status: noMessage}
	c.call("Isend", func() {
		if checkTag(tag); dest != Nobody {
			r.begin(inner.Isend(c.inner, data, c.member("destination", dest), tag))
		}
	})
	return r
}

// Irecv starts a [Recv], and returns at once.
func Irecv[T Element](c *Comm, data []T, source, tag int) *Request {
	r := &Request{comm: c, status: noMessage}
	c.call("Irecv", func() {
		if tag := wantedTag(tag); source != Nobody {
			r.begin(inner.Irecv(c.inner, data, c.wantedSource(source), tag))
		}
	})
	return r
}

func (r *Request) begin(pending inner.Request) {
	r.pending = pending
	r.comm.process.unfinished++
}

func (r *Request) active() bool { return r != nil && r.pending.Active() }

func (r *Request) complete(status inner.Status) {
	if r.pending = (inner.Request{}); status.Source != inner.Any { // which it is for a send
		r.status = Status(status)
	}
	r.comm.process.unfinished--
}

// Wait completes r, and returns the status of a receive. Further calls return that again, at once.
func (r *Request) Wait() Status {
	if r == nil {
		return noMessage
	}
	if r.active() {
		r.comm.call("Wait", func() { r.complete(r.pending.Wait()) })
	}
	return r.status
}

// Test moves messages on without waiting, and reports whether r is complete. If so, [Request.Wait] has its status.
func (r *Request) Test() bool {
	if r.active() {
		r.comm.call("Test", func() {
			if status, complete := r.pending.Test(); complete {
				r.complete(status)
			}
		})
	}
	return !r.active()
}

// WaitAll completes all requests.
func WaitAll(requests ...*Request) {
	withPending("WaitAll", requests, func(c *Comm, pending []inner.Request) {
		c.inner.WaitallWith(pending, func(i int, status inner.Status) { requests[i].complete(status) })
	})
}

// WaitAny completes one of the requests that were not complete, and returns its index. It returns -1 if all were.
func WaitAny(requests ...*Request) int {
	index := -1
	withPending("WaitAny", requests, func(c *Comm, pending []inner.Request) {
		var status inner.Status
		index, status = c.inner.Waitany(pending)
		requests[index].complete(status)
	})
	return index
}

// withPending makes a call with what the requests wait for, in their order, unless all are complete.
func withPending(name string, requests []*Request, body func(*Comm, []inner.Request)) {
	var c *Comm
	for _, r := range requests {
		if r.active() {
			c = r.comm
		}
	}
	if c == nil {
		return
	}
	c.call(name, func() {
		pending := slices.Grow(c.process.scratch[:0], len(requests))[:len(requests)]
		clear(pending)
		for i, r := range requests {
			if r.active() { // moved and not copied, so that a request that is listed twice completes once
				pending[i], r.pending = r.pending, inner.Request{}
			}
		}
		body(c, pending)
		for i := range pending {
			if pending[i].Active() {
				requests[i].pending = pending[i]
			}
		}
		c.process.scratch = pending
	})
}
