package p2p

import (
	"encoding/binary"
	"fmt"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

// Irecv starts to receive a message of at most len(buffer) bytes. Source and tag may be [Any].
func (e *Engine) Irecv(buffer []byte, source, tag int, context uint32) *Request {
	r := e.newRequest(buffer)
	r.context, r.source, r.tag = context, source, tag
	if e.Trace != nil {
		r.posting = e.Trace.Posting()
	}
	if p, m := e.takeEarly(r); m != nil {
		e.begin(r, p, m.header, m.payload)
		e.recycle(m)
	} else {
		e.posted.push(r)
	}
	return r
}

func (r *Request) matches(source int, h transport.Header) bool {
	return r.context == h.Context && (r.source == source || r.source == Any) && (r.tag == int(h.Tag) || r.tag == Any)
}

// takePosted removes and returns the oldest receive that a message matches, or nil.
func (e *Engine) takePosted(source int, h transport.Header) *Request {
	var previous *Request
	for r := e.posted.first; r != nil; previous, r = r, r.next {
		if r.matches(source, h) {
			e.posted.remove(previous, r)
			return r
		}
	}
	return nil
}

// claim makes a message the one that r receives, and returns where its bytes belong.
func (r *Request) claim(source int, h transport.Header, length int) []byte {
	if length > len(r.buffer) {
		panic(fmt.Errorf("a message of %d bytes from rank %d, tag %d, does not fit its receive buffer of %d bytes",
			length, source, h.Tag, len(r.buffer)))
	}
	r.source, r.tag, r.length = source, int(h.Tag), length
	return r.buffer[:length]
}

// begin starts the transfer of the eager message or the offer that r has matched.
func (e *Engine) begin(r *Request, p *peer, h transport.Header, payload []byte) {
	if h.Kind == eagerFrame {
		place(r.claim(p.rank, h, len(payload)), payload)
		r.done = true
		e.refund(p, len(payload))
		return
	}
	sendID := int32(binary.LittleEndian.Uint32(payload))
	target := r.claim(p.rank, h, int(binary.LittleEndian.Uint64(payload[4:])))
	if p.rank == e.rank {
		send := e.requests[sendID]
		copy(target, send.buffer)
		r.done, send.done = true, true
		return
	}
	if e.wire != nil {
		r.due = moment(binary.LittleEndian.Uint64(payload[offerSize:]))
	}
	e.Connect(p.rank)
	if len(target) == 0 || p.direct != nil && p.direct.Read(target, uintptr(binary.LittleEndian.Uint64(payload[12:]))) {
		r.header, r.payload = transport.Header{Kind: takenFrame, Tag: sendID}, nil
	} else {
		binary.LittleEndian.PutUint32(r.control[:], uint32(r.id))
		r.header, r.payload = transport.Header{Kind: acceptFrame, Tag: sendID}, r.control[:4]
	}
	e.post(p, r)
}

// place copies a payload, unless the transport has put it there already.
func place(target, payload []byte) {
	if len(payload) > 0 && &target[0] != &payload[0] {
		copy(target, payload)
	}
}

// sink is the engine as its transport sees it.
type sink Engine

// Destination implements [transport.Sink].
func (s *sink) Destination(source int, h transport.Header, length int) []byte {
	e := (*Engine)(s)
	switch h.Kind {
	case dataFrame:
		r := e.requests[h.Tag]
		return r.buffer[r.moved:][:length]
	case eagerFrame:
		if r := e.takePosted(source, h); r != nil {
			e.peers[source].arriving = r
			return r.claim(source, h, length)
		}
	}
	return nil
}

// Deliver implements [transport.Sink].
func (s *sink) Deliver(source int, h transport.Header, payload []byte) {
	e := (*Engine)(s)
	p := &e.peers[source]
	p.credit += int(h.Credit)
	p.received++
	switch h.Kind {
	case eagerFrame, offerFrame:
		r := p.arriving
		if p.arriving = nil; r == nil {
			r = e.takePosted(source, h)
		}
		if r != nil {
			e.begin(r, p, h, payload)
		} else {
			e.keepEarly(p, h, payload)
		}
	case acceptFrame:
		r := e.requests[h.Tag]
		r.header = transport.Header{Kind: dataFrame, Tag: int32(binary.LittleEndian.Uint32(payload))}
		p.nextPiece(r)
		e.post(p, r)
	case dataFrame:
		r := e.requests[h.Tag]
		place(r.buffer[r.moved:], payload)
		if r.moved += len(payload); r.moved == r.length {
			e.end(r)
		}
	case takenFrame:
		e.end(e.requests[h.Tag])
	}
}
