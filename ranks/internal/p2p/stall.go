package p2p

import "slices"

// Stall describes a rank that sleeps until a frame comes.
type Stall struct {
	Transport string `json:"transport"`
	// For lists the ranks of its unfinished sends and receives. It holds [Any] if any source would do.
	For []int `json:"for"`
	// Sent and Received count the frames so far, by peer. Where two ranks disagree, a frame is under way.
	Sent     map[int]uint32 `json:"sent"`
	Received map[int]uint32 `json:"received"`
}

func (e *Engine) sleep() {
	if e.wire != nil && e.wire.doze() {
		return
	}
	e.setAsleep(true)
	err := e.transport.Wait()
	e.setAsleep(false)
	must(err)
}

func (e *Engine) setAsleep(asleep bool) {
	e.resting.Lock()
	e.asleep = asleep
	e.resting.Unlock()
}

// Asleep reports whether the rank sleeps in a wait. If it does, mark differs from that of
// any earlier sleep since which a frame has moved. Any goroutine may call it.
func (e *Engine) Asleep() (mark uint64, asleep bool) {
	e.resting.Lock()
	defer e.resting.Unlock()
	if !e.asleep {
		return 0, false
	}
	return e.moves, true
}

// Stall returns nil unless the rank is asleep. Any goroutine may call it.
func (e *Engine) Stall() *Stall {
	e.resting.Lock()
	defer e.resting.Unlock()
	if !e.asleep {
		return nil
	}
	s := &Stall{Transport: e.transport.Traits().Name, Sent: map[int]uint32{}, Received: map[int]uint32{}}
	for _, r := range e.requests {
		if !r.done {
			s.For = append(s.For, max(r.dest, r.source))
		}
	}
	slices.Sort(s.For)
	s.For = slices.Compact(s.For)
	for i := range e.peers {
		if p := &e.peers[i]; i != e.rank && p.sent|p.received != 0 {
			s.Sent[i], s.Received[i] = p.sent, p.received
		}
	}
	return s
}
