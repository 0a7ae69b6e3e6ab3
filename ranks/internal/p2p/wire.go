package p2p

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/transport"
	"github.com/flopdeck/flopdeck/shared"
)

// A wire makes a transport behave like a slower network: a switch, to which each rank has one port.
// A port carries one message at a time in each direction, and the latency lies between two ports.
//
// The bytes travel at the transport's own speed, and only the ends of requests are held back. A send
// ends when its last byte would have left, and a receive when that would have come in. So a
// handshake costs nothing, and it does not matter how a long message moves. A message is stamped
// with the time at which it leaves, so it also travels while its ranks compute or wait for a core.
type wire struct {
	transport.Transport
	engine *Engine
	link   shared.Link
	epoch  time.Time

	outFree, inFree moment // when each direction of the port is free again
	outgoing        []byte // a frame with its stamp
	lanes           []lane
	busy            []*lane    // those that hold messages
	ending          []*Request // their bytes have moved, and their time has not come
}

// A moment is in nanoseconds since 1970 as a process reckons them, which those of one host do alike.
type moment int64

const never = moment(math.MaxInt64)

// A lane holds the messages of one peer that have not reached the port, oldest first.
// The arrival of each is the moment at which its first byte does.
type lane struct {
	peer        int
	first, last *earlyMessage
	latest      moment // the arrival of the last one

	// lag is how far our clock is ahead of the peer's. For another host it is the least that
	// any frame has shown, which includes the real network's latency.
	lag, heard moment
	remote     bool
}

// A stamp ends each eager frame and each offer: when it was sent, and when its first byte leaves the port.
const stampSize = 8 + 8

func newWire(e *Engine, link shared.Link) *wire {
	w := &wire{Transport: e.transport, engine: e, link: link, epoch: clock.Now(), lanes: make([]lane, len(e.peers))}
	hosts, longest := e.transport.Traits().Hosts, offerSize
	for i := range e.peers {
		p := &e.peers[i]
		p.eagerLimit = min(p.eagerLimit, p.maxPayload-stampSize)
		longest = max(longest, p.eagerLimit)
		w.lanes[i] = lane{peer: i, remote: hosts != nil && hosts[i] != hosts[e.rank]}
	}
	w.outgoing = make([]byte, 0, longest+stampSize)
	return w
}

// Unslowed calls f with the emulated link, if there is one, at the transport's own speed.
func (e *Engine) Unslowed(f func()) {
	if w := e.wire; w != nil {
		defer func(link shared.Link) { w.link = link }(w.link)
		w.link = shared.Link{}
	}
	f()
}

func (w *wire) now() moment { return moment(w.epoch.UnixNano()) + moment(clock.Since(w.epoch)) }

// passage returns how long a message occupies a port.
func (w *wire) passage(length int) moment {
	if w.link.Bandwidth == 0 {
		return 0
	}
	return moment(float64(length) / w.link.Bandwidth * 1e9)
}

func opensMessage(h transport.Header) bool { return h.Kind == eagerFrame || h.Kind == offerFrame }

// stamped returns the payload of r's next frame. A message takes its turn at the port when the frame is first offered.
func (w *wire) stamped(r *Request, first bool) []byte {
	if !opensMessage(r.header) {
		return r.payload
	}
	if first {
		r.sent = w.now()
		r.leaves = max(r.sent, w.outFree)
		r.due = r.leaves + w.passage(len(r.buffer))
		w.outFree = r.due
	}
	frame := binary.LittleEndian.AppendUint64(append(w.outgoing, r.payload...), uint64(r.sent))
	return binary.LittleEndian.AppendUint64(frame, uint64(r.leaves))
}

// Destination implements [transport.Sink].
func (w *wire) Destination(source int, h transport.Header, length int) []byte {
	if opensMessage(h) {
		return nil
	}
	return (*sink)(w.engine).Destination(source, h, length)
}

// Deliver implements [transport.Sink].
func (w *wire) Deliver(source int, h transport.Header, payload []byte) {
	if !opensMessage(h) {
		(*sink)(w.engine).Deliver(source, h, payload)
		return
	}
	l, length := &w.lanes[source], len(payload)-stampSize
	sent, leaves := moment(binary.LittleEndian.Uint64(payload[length:])), moment(binary.LittleEndian.Uint64(payload[length+8:]))
	l.compareClocks(w.now(), sent)
	l.latest = max(l.latest, leaves+l.lag+moment(w.link.Latency))
	m := w.engine.copyOf(h, payload[:length])
	if m.arrival = uint64(l.latest); l.first == nil {
		l.first, w.busy = m, append(w.busy, l)
	} else {
		l.last.next = m
	}
	l.last = m
}

func (l *lane) compareClocks(now, sent moment) {
	// The clocks of two hosts drift apart by less than one part in this many.
	const drift = 10_000
	switch {
	case l.remote && l.heard == 0:
		l.lag = never
	case l.remote:
		l.lag += (now - l.heard) / drift
	}
	l.lag, l.heard = min(l.lag, now-sent), now
}

// next returns the lane whose message the port takes next, when the engine may have that, and when its last byte is in.
// An offer is handed on with its first byte, so that the transport moves the rest meanwhile.
func (w *wire) next() (l *lane, ready, whole moment) {
	for _, other := range w.busy {
		if l == nil || other.first.arrival < l.first.arrival {
			l = other
		}
	}
	if l == nil {
		return nil, never, never
	}
	m := l.first
	ready = max(moment(m.arrival), w.inFree)
	if m.header.Kind == offerFrame {
		return l, ready, ready + w.passage(int(binary.LittleEndian.Uint64(m.payload[4:])))
	}
	whole = ready + w.passage(len(m.payload))
	return l, whole, whole
}

// Poll implements [transport.Transport].
func (w *wire) Poll(engine transport.Sink) (bool, error) {
	moved, err := w.Transport.Poll(w)
	if err != nil || len(w.busy)+len(w.ending) == 0 {
		return moved, err
	}
	now := w.now()
	for l, ready, whole := w.next(); ready <= now; l, ready, whole = w.next() {
		m := l.first
		if l.first = m.next; l.first == nil {
			w.busy = slices.DeleteFunc(w.busy, func(other *lane) bool { return other == l })
		}
		payload := m.payload
		if m.header.Kind == offerFrame { // it tells its receive when to end
			payload = binary.LittleEndian.AppendUint64(payload, uint64(whole))
		}
		w.inFree, moved = whole, true
		engine.Deliver(l.peer, m.header, payload)
		w.engine.recycle(m)
	}
	w.ending = slices.DeleteFunc(w.ending, func(r *Request) bool {
		if r.due <= now {
			r.due, r.done, moved = 0, true, true
		}
		return r.done
	})
	return moved, nil
}

// end completes a request whose bytes have moved, now or when the emulated link has carried them.
func (e *Engine) end(r *Request) {
	if r.due == 0 {
		r.done = true
	} else {
		e.wire.ending = append(e.wire.ending, r)
	}
}

// doze sleeps a little towards the next moment at which something ends, and reports false if there is none.
// The rank does not count as asleep meanwhile, so no link is slow enough to look like a deadlock.
func (w *wire) doze() bool {
	_, until, _ := w.next()
	for _, r := range w.ending {
		until = min(until, r.due)
	}
	if until == never {
		return false
	}
	// Nothing wakes a rank that dozes. A message that is sent meanwhile is not due within the latency.
	// One that is due sooner is late by little, beside the wait that is under way.
	const shortest, usual, longest = 100 * time.Microsecond, 250 * time.Microsecond, 2 * time.Millisecond
	left := time.Duration(until - w.now())
	nap(min(left, longest, max(shortest, min(w.link.Latency, usual), left/200)))
	return true
}

// SleepUntil returns within some microseconds of a time, and leaves the core to other ranks meanwhile.
func SleepUntil(t time.Time) {
	for left := clock.Until(t); left > 0; left = clock.Until(t) {
		nap(left)
	}
}
