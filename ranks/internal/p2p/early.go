package p2p

import (
	"math/bits"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

// earlyMessage is an eager message or an offer that came before its receive was posted.
type earlyMessage struct {
	header  transport.Header
	payload []byte
	arrival uint64
	next    *earlyMessage
}

// Early messages are kept in buffers of 64 bytes times a power of two, which are reused.
const (
	smallestBuffer = 64
	bufferClasses  = 24
)

func bufferClass(length int) int { return bits.Len(uint(max(length, 1)-1) / smallestBuffer) }

// cost is the credit that an eager message takes: the memory that its receiver may need for it.
func cost(length int) int { return 64 + smallestBuffer<<bufferClass(length) }

// copyOf returns a frame in a buffer that must be recycled.
func (e *Engine) copyOf(h transport.Header, payload []byte) *earlyMessage {
	class := bufferClass(len(payload))
	m := e.spareEarly[class]
	if m == nil {
		m = &earlyMessage{payload: make([]byte, smallestBuffer<<class)}
	}
	e.spareEarly[class] = m.next
	m.header, m.payload, m.next = h, append(m.payload[:0], payload...), nil
	return m
}

func (e *Engine) keepEarly(p *peer, h transport.Header, payload []byte) {
	m := e.copyOf(h, payload)
	e.early++
	e.arrivals++
	m.arrival = e.arrivals
	if p.lastEarly == nil {
		p.firstEarly = m
	} else {
		p.lastEarly.next = m
	}
	p.lastEarly = m
}

// takeEarly removes and returns the oldest early message that r matches, if there is one.
func (e *Engine) takeEarly(r *Request) (from *peer, found *earlyMessage) {
	if e.early == 0 {
		return nil, nil
	}
	peers := e.peers
	if r.source != Any {
		peers = peers[r.source:][:1]
	}
	var before *earlyMessage
	for i := range peers {
		p := &peers[i]
		var previous *earlyMessage
		m := p.firstEarly
		for m != nil && !r.matches(p.rank, m.header) {
			previous, m = m, m.next
		}
		if m != nil && (found == nil || m.arrival < found.arrival) {
			from, before, found = p, previous, m
		}
	}
	if found == nil {
		return nil, nil
	}
	if before == nil {
		from.firstEarly = found.next
	} else {
		before.next = found.next
	}
	if from.lastEarly == found {
		from.lastEarly = before
	}
	e.early--
	return from, found
}

func (e *Engine) recycle(m *earlyMessage) {
	class := bufferClass(len(m.payload))
	m.next, e.spareEarly[class] = e.spareEarly[class], m
}
