// Package relay carries frames through a room's server, which passes each on over its receiver's websocket.
//
// The server keeps only a window of frames from one rank to another, and dismisses a sender that goes
// beyond it. So a receiver acknowledges what it has taken.
package relay

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
	"github.com/flopdeck/flopdeck/shared/room"
)

// After the envelope comes the cost acknowledged. A message that ends there is only an acknowledgement;
// otherwise a header and a payload follow.
const (
	headerStart  = room.EnvelopeSize + 4
	payloadStart = headerStart + transport.HeaderSize
	largestFrame = 32 << 10
)

// InboxLength is the most messages that can be under way to one rank.
const InboxLength = room.InboxBudget/room.FrameCost + 4*room.MostStudents

// Socket is a rank's connection to the server.
type Socket struct {
	// Send must not keep the message.
	Send func(message []byte) error
	// Inbox has room for [InboxLength] messages. It is closed to end the run.
	Inbox <-chan []byte
}

var errEnded = errors.New("the run was ended")

// Transport is one rank's end of the relay.
type Transport struct {
	socket  Socket
	run     uint16
	window  int
	links   []link
	waiting []byte // taken by Wait, for the next Poll
	message []byte
}

type link struct {
	*Transport
	peer     uint16
	inFlight int // cost that the peer has not acknowledged
	owed     int // cost that we have not
}

// New returns the transport of one of size ranks, for the run with some number.
func New(socket Socket, run, size int) *Transport {
	t := &Transport{socket: socket, run: uint16(run), window: room.Window(size), links: make([]link, size)}
	t.message = make([]byte, payloadStart+min(t.window/4, largestFrame))
	for peer := range t.links {
		t.links[peer] = link{Transport: t, peer: uint16(peer)}
	}
	return t
}

// Traits implements [transport.Transport].
func (t *Transport) Traits() transport.Traits {
	frame := len(t.message) - payloadStart
	return transport.Traits{Name: "relay", MaxPayload: frame, EagerLimit: frame}
}

// Open implements [transport.Transport].
func (t *Transport) Open(peer int) (transport.Link, error) { return &t.links[peer], nil }

// Poll implements [transport.Transport].
func (t *Transport) Poll(sink transport.Sink) (moved bool, err error) {
	if message := t.waiting; message != nil {
		t.waiting = nil
		moved, err = true, t.take(message, sink)
	}
	for left := len(t.socket.Inbox); left > 0 && err == nil; left-- {
		moved, err = true, t.take(<-t.socket.Inbox, sink)
	}
	return moved, err
}

func (t *Transport) take(message []byte, sink transport.Sink) error {
	if len(message) < room.EnvelopeSize || int(room.ReadEnvelope(message).Peer) >= len(t.links) {
		return errors.New("the server passed on a message that no rank sent")
	}
	l := &t.links[room.ReadEnvelope(message).Peer]
	if len(message) != headerStart && len(message) < payloadStart {
		return fmt.Errorf("rank %d sent %d bytes, which are no frame", l.peer, len(message))
	}
	if l.inFlight -= int(binary.LittleEndian.Uint32(message[room.EnvelopeSize:])); l.inFlight < 0 {
		return fmt.Errorf("rank %d acknowledged more than it was sent", l.peer)
	}
	if len(message) == headerStart {
		return nil
	}
	l.owed += room.FrameCost + len(message)
	if err := l.deliver(message, sink); err != nil {
		return err
	}
	if l.owed >= t.window/2 {
		return l.post(headerStart)
	}
	return nil
}

// deliver names the sender of a frame that the engine, which trusts its peers, cannot make sense of.
func (l *link) deliver(message []byte, sink transport.Sink) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("on a frame from rank %d: %v", l.peer, problem)
		}
	}()
	sink.Deliver(int(l.peer), transport.ReadHeader(message[headerStart:]), message[payloadStart:])
	return nil
}

// Send implements [transport.Link].
func (l *link) Send(h transport.Header, payload []byte) (bool, error) {
	cost := room.FrameCost + payloadStart + len(payload)
	if l.inFlight+cost > l.window {
		return false, nil
	}
	l.inFlight += cost
	h.Put(l.message[headerStart:])
	return true, l.post(payloadStart + copy(l.message[payloadStart:], payload))
}

// post addresses the message, and sends its first length bytes.
func (l *link) post(length int) error {
	room.Envelope{Run: l.run, Peer: l.peer}.Put(l.message)
	binary.LittleEndian.PutUint32(l.message[room.EnvelopeSize:], uint32(l.owed))
	l.owed = 0
	return l.socket.Send(l.message[:length])
}

// Wait implements [transport.Transport]. In a browser, it is what lets messages in.
func (t *Transport) Wait() error {
	if t.waiting == nil {
		if t.waiting = <-t.socket.Inbox; t.waiting == nil {
			return errEnded
		}
	}
	return nil
}

// Close implements [transport.Transport]. The socket outlives the run.
func (t *Transport) Close() error { return nil }
