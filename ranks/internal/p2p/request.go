package p2p

import "github.com/flopdeck/flopdeck/ranks/internal/transport"

// The kinds of frame.
const (
	eagerFrame  = iota + 1 // a whole message
	offerFrame             // a message waits at the sender; the payload is an offer
	acceptFrame            // send it; the payload is the receive's ID, and the tag the send's
	dataFrame              // the next piece; the tag is the receive's ID
	takenFrame             // it was read from the sender's memory; the tag is the send's ID
	creditFrame            // nothing but its header's credit
)

// An offer is the send's ID, the message's length and its address.
const offerSize = 4 + 8 + 8

// Request is a send or a receive under way. It must be given back with [Engine.Release].
type Request struct {
	id     int32
	done   bool
	buffer []byte
	moved  int // bytes of a long message so far
	dest   int // of a send, and Any for a receive

	// What a receive asks for, and then what it got.
	context     uint32
	source, tag int
	length      int
	posting     int64 // in a trace

	// The frame that the request has to send next.
	header  transport.Header
	control [offerSize]byte
	payload []byte

	next *Request

	// Under an emulated link: when a send was made and when it leaves, and before when a request may not end.
	sent, leaves, due moment
}

// Done reports whether the buffer is the caller's again.
func (r *Request) Done() bool { return r.done }

// Status describes a message that was received. For a send, only Length is set.
type Status struct {
	Source, Tag, Length int
}

func (e *Engine) newRequest(buffer []byte) *Request {
	r := e.idle
	if r == nil {
		r = e.growRequests()
	}
	e.idle, r.next = r.next, nil
	r.done, r.buffer, r.moved, r.dest = false, buffer, 0, Any
	return r
}

func (e *Engine) growRequests() *Request {
	batch := make([]Request, max(len(e.requests), 1024))
	for i := range batch {
		r := &batch[i]
		r.id, r.done, r.next, e.idle = int32(len(e.requests)), true, e.idle, r
		e.requests = append(e.requests, r)
	}
	return e.idle
}

// Release returns the status of a request that is done, and recycles it.
func (e *Engine) Release(r *Request) Status {
	if e.Trace != nil && r.dest == Any {
		e.Trace.Received(r.source, r.tag, r.context, r.posting)
	}
	r.buffer, r.payload = nil, nil
	r.next, e.idle = e.idle, r
	return Status{Source: r.source, Tag: r.tag, Length: r.length}
}

// Finish waits for r and releases it.
func (e *Engine) Finish(r *Request) Status {
	if !r.done { // which saves most sends a call
		e.Wait(r)
	}
	return e.Release(r)
}

// queue is a list of requests, oldest first.
type queue struct{ first, last *Request }

func (q *queue) push(r *Request) {
	r.next = nil
	if q.last == nil {
		q.first = r
	} else {
		q.last.next = r
	}
	q.last = r
}

// remove unlinks r, which follows previous, or is first if that is nil.
func (q *queue) remove(previous, r *Request) {
	if previous == nil {
		q.first = r.next
	} else {
		previous.next = r.next
	}
	if q.last == r {
		q.last = previous
	}
}

func (q *queue) pop() *Request {
	r := q.first
	if r != nil {
		q.remove(nil, r)
	}
	return r
}
