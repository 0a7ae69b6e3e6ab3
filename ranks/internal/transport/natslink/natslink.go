// Package natslink carries frames through a NATS server.
//
// NATS drops what a slow subscriber has no room for, and tells only the subscriber. So a sender
// keeps within a window that the receiver acknowledges, and numbers its frames so that a loss
// ends the run instead of hanging it.
package natslink

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"

	"github.com/nats-io/nats.go"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

const (
	// inboxBudget bounds what all peers together have in flight to one rank, until windows reach
	// their smallest. The server cuts off a client at 64 MiB.
	inboxBudget    = 8 << 20
	smallestWindow = 32 << 10
	largestWindow  = 4 << 20
	largestFrame   = 256 << 10
	// frameCost is charged for each frame beside its payload, which bounds their number too.
	frameCost = 256

	// A message starts with the sender's rank, the frame's number and the cost acknowledged.
	// One that ends there is only an acknowledgement; otherwise a header and a payload follow.
	envelopeSize = 12
	frameStart   = envelopeSize + transport.HeaderSize
	leastMessage = 1 << 10
)

// Transport is one rank's end of the NATS transport.
type Transport struct {
	conn    *nats.Conn
	rank    int
	hosts   []int
	window  int
	links   []link
	inbox   chan *nats.Msg
	waiting *nats.Msg // taken by Wait, for the next Poll
	failed  chan error
	message []byte
}

type link struct {
	*Transport
	subject        string
	sent, received uint32
	inFlight       int // cost that the peer has not acknowledged
	owed           int // cost that we have not
}

// New takes over conn, and uses the subjects that start with prefix.
func New(config transport.Config, conn *nats.Conn, prefix string) (transport.Transport, error) {
	window := min(max(inboxBudget/max(config.Size-1, 1), smallestWindow), largestWindow)
	t := &Transport{
		conn: conn, rank: config.Rank, hosts: config.Hosts, window: window, links: make([]link, config.Size),
		inbox: make(chan *nats.Msg, config.Size*(window/frameCost+4)), failed: make(chan error, 1),
	}
	for peer := range t.links {
		t.links[peer] = link{Transport: t, subject: prefix + "." + strconv.Itoa(peer)}
	}
	conn.SetErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { t.fail(err) })
	conn.SetClosedHandler(func(c *nats.Conn) { t.fail(errors.Join(nats.ErrConnectionClosed, c.LastError())) })
	if _, err := conn.ChanSubscribe(t.links[t.rank].subject, t.inbox); err != nil {
		return nil, err
	}
	longest, err := meet(config, conn, prefix)
	if err != nil {
		return nil, err
	}
	if longest < leastMessage {
		return nil, fmt.Errorf("the NATS transport needs a max_payload of at least %d bytes, but a server's is %d", leastMessage, longest)
	}
	t.message = make([]byte, min(frameStart+min(window/4, largestFrame), longest))
	return t, nil
}

func (t *Transport) fail(err error) {
	select {
	case t.failed <- fmt.Errorf("NATS transport: %w", err):
	default:
	}
}

// Traits implements [transport.Transport].
func (t *Transport) Traits() transport.Traits {
	frame := len(t.message) - frameStart
	return transport.Traits{Name: "nats", MaxPayload: frame, EagerLimit: frame, Hosts: t.hosts}
}

// Open implements [transport.Transport].
func (t *Transport) Open(peer int) (transport.Link, error) { return &t.links[peer], nil }

// Poll implements [transport.Transport].
func (t *Transport) Poll(sink transport.Sink) (bool, error) {
	message := t.waiting
	t.waiting = nil
	if message == nil && len(t.inbox) == 0 {
		return false, nil
	}
	if message != nil {
		if err := t.take(message.Data, sink); err != nil {
			return true, err
		}
	}
	for range len(t.inbox) {
		if err := t.take((<-t.inbox).Data, sink); err != nil {
			return true, err
		}
	}
	return true, nil
}

func (t *Transport) take(message []byte, sink transport.Sink) error {
	isFrame := len(message) >= frameStart
	if !isFrame && len(message) != envelopeSize || int(binary.LittleEndian.Uint32(message)) >= len(t.links) {
		return errors.New("NATS delivered a message that no rank sent")
	}
	peer := int(binary.LittleEndian.Uint32(message))
	l := &t.links[peer]
	if number := binary.LittleEndian.Uint32(message[4:]); number != l.received {
		return fmt.Errorf("NATS lost a message from rank %d: number %d came in place of %d", peer, number, l.received)
	}
	l.received++
	if l.inFlight -= int(binary.LittleEndian.Uint32(message[8:])); l.inFlight < 0 {
		return fmt.Errorf("rank %d acknowledged more than it was sent", peer)
	}
	if !isFrame {
		return nil
	}
	payload := message[frameStart:]
	l.owed += frameCost + len(payload)
	sink.Deliver(peer, transport.ReadHeader(message[envelopeSize:]), payload)
	if l.owed >= t.window/2 {
		return l.publish(envelopeSize)
	}
	return nil
}

// Send implements [transport.Link].
func (l *link) Send(h transport.Header, payload []byte) (bool, error) {
	cost := frameCost + len(payload)
	if l.inFlight+cost > l.window {
		return false, nil
	}
	l.inFlight += cost
	h.Put(l.message[envelopeSize:])
	return true, l.publish(frameStart + copy(l.message[frameStart:], payload))
}

// publish fills in the envelope and sends the first length bytes of the message.
func (l *link) publish(length int) error {
	binary.LittleEndian.PutUint32(l.message, uint32(l.rank))
	binary.LittleEndian.PutUint32(l.message[4:], l.sent)
	binary.LittleEndian.PutUint32(l.message[8:], uint32(l.owed))
	l.sent++
	l.owed = 0
	return l.conn.Publish(l.subject, l.message[:length])
}

// Wait implements [transport.Transport].
func (t *Transport) Wait() error {
	if t.waiting != nil {
		return nil
	}
	select {
	case t.waiting = <-t.inbox:
		return nil
	case err := <-t.failed:
		return err
	}
}

// Close implements [transport.Transport].
func (t *Transport) Close() error {
	defer t.conn.Close()
	return t.conn.Flush()
}
