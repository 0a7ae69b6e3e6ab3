package p2p

import (
	"encoding/binary"

	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

// Isend starts to send a message. The buffer must not change until the request is done.
func (e *Engine) Isend(buffer []byte, dest, tag int, context uint32) *Request {
	if e.Trace != nil {
		e.Trace.Sending(dest, tag, context, len(buffer))
	}
	r, p := e.newRequest(buffer), &e.peers[dest]
	r.dest, r.source, r.tag, r.length = dest, Any, Any, len(buffer)
	r.header = transport.Header{Kind: eagerFrame, Context: context, Tag: int32(tag)}
	if len(buffer) <= p.eagerLimit && cost(len(buffer)) <= p.credit {
		p.credit -= cost(len(buffer))
		r.payload = buffer
	} else {
		binary.LittleEndian.PutUint32(r.control[:], uint32(r.id))
		binary.LittleEndian.PutUint64(r.control[4:], uint64(len(buffer)))
		binary.LittleEndian.PutUint64(r.control[12:], uint64(mem.Address(buffer)))
		r.header.Kind, r.payload = offerFrame, r.control[:]
	}
	if dest == e.rank {
		(*sink)(e).Deliver(dest, r.header, r.payload)
		r.done = r.done || r.header.Kind == eagerFrame
	} else {
		e.post(p, r)
	}
	return r
}

// post sends the frame of r now if it can, and queues it otherwise.
func (e *Engine) post(p *peer, r *Request) {
	if p.link == nil {
		e.Connect(p.rank)
	}
	switch {
	case !p.backlogged:
		e.transmit(p, r)
	case r.header.Kind == dataFrame:
		p.bulk.push(r)
	default:
		p.urgent.push(r)
	}
	if !p.backlogged && (p.refused != nil || p.bulk.first != nil) {
		p.backlogged = true
		e.backlog = append(e.backlog, p)
	}
}

// transmit offers the frame of r to the link, and reports whether it left.
func (e *Engine) transmit(p *peer, r *Request) bool {
	if p.refused == nil {
		r.header.Credit, p.owed = uint32(p.owed), 0
		p.sent++
	}
	payload := r.payload
	if e.wire != nil {
		payload = e.wire.stamped(r, p.refused == nil)
	}
	sent, err := p.link.Send(r.header, payload)
	must(err)
	if !sent {
		p.refused = r
		return false
	}
	p.refused = nil
	switch r.header.Kind {
	case eagerFrame, takenFrame:
		e.end(r)
	case creditFrame:
		r.header.Kind = 0
	case dataFrame:
		r.moved += len(r.payload)
		if r.moved == len(r.buffer) {
			e.end(r)
		} else {
			p.nextPiece(r)
			p.bulk.push(r)
		}
	}
	return true
}

func (p *peer) nextPiece(r *Request) {
	r.payload = r.buffer[r.moved:min(r.moved+p.maxPayload, len(r.buffer))]
}

// flushBacklog sends queued frames until each link refuses one, and reports whether any left.
func (e *Engine) flushBacklog() (moved bool) {
	waiting := e.backlog[:0]
	for _, p := range e.backlog {
		r := p.nextFrame()
		for ; r != nil && e.transmit(p, r); r = p.nextFrame() {
			moved = true
		}
		if p.backlogged = r != nil; p.backlogged {
			waiting = append(waiting, p)
		}
	}
	e.backlog = waiting
	return moved
}

func (p *peer) nextFrame() *Request {
	switch {
	case p.refused != nil:
		return p.refused
	case p.urgent.first != nil:
		return p.urgent.pop()
	default:
		return p.bulk.pop()
	}
}

// refund gives back the credit of an eager message that has been received.
func (e *Engine) refund(p *peer, length int) {
	if p.rank == e.rank {
		p.credit += cost(length)
		return
	}
	p.owed += cost(length)
	if p.owed >= p.fullCredit/2 && p.refund.header.Kind == 0 {
		p.refund.header.Kind = creditFrame
		e.post(p, &p.refund)
	}
}
