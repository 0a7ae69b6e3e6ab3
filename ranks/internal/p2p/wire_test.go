package p2p

import (
	"errors"
	"slices"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
	"github.com/flopdeck/flopdeck/shared"
)

// pipe is one end of a transport between two engines on one goroutine.
type pipe struct {
	peer  int
	other *pipe
	inbox []func(transport.Sink)
}

func (p *pipe) Open(int) (transport.Link, error) { return p, nil }
func (p *pipe) Traits() transport.Traits {
	return transport.Traits{MaxPayload: 1 << 20, EagerLimit: 1 << 19}
}
func (p *pipe) Close() error { return nil }
func (p *pipe) Wait() error  { return errors.New("the rank has gone to sleep") }

func (p *pipe) Send(h transport.Header, payload []byte) (bool, error) {
	payload = slices.Clone(payload)
	p.other.inbox = append(p.other.inbox, func(sink transport.Sink) { sink.Deliver(p.other.peer, h, payload) })
	return true, nil
}

func (p *pipe) Poll(sink transport.Sink) (bool, error) {
	frames := p.inbox
	p.inbox = nil
	for _, deliver := range frames {
		deliver(sink)
	}
	return frames != nil, nil
}

// Only ranks that sleep can be taken for deadlocked or cut off, and a pipe makes an engine that sleeps panic.
func TestNoRankSleepsWhileItsMessageIsOnTheLink(t *testing.T) {
	for _, length := range []int{400_000, 3_000_000} { // minutes on this link, with and without a handshake
		a, b, options := &pipe{peer: 1}, &pipe{peer: 0}, Options{Link: shared.Link{Bandwidth: 1e3}}
		a.other, b.other = b, a
		sender, receiver := New(a, 0, 2, options), New(b, 1, 2, options)
		send, receive := sender.Isend(make([]byte, length), 1, 0, 0), receiver.Irecv(make([]byte, length), 0, 0, 0)
		for range 3 {
			receiver.Progress()
			sender.Progress()
		}
		for range 5 {
			new(Idler).Step(sender)
			new(Idler).Step(receiver)
		}
		if send.Done() || receive.Done() {
			t.Errorf("%d bytes have been sent (%t) or received (%t) at once", length, send.Done(), receive.Done())
		}
	}
}
