package commtest

import (
	"errors"
	"slices"
	"sync"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/relay"
	"github.com/flopdeck/flopdeck/ranks/internal/transports"
	"github.com/flopdeck/flopdeck/shared/room"
)

// Relay names the transport of a room's browsers, which is in no register because no other run can choose it.
const Relay = "relay"

// relayOpener stands in for a room's server, which ranks may not import.
func relayOpener() transports.Opener {
	var (
		once    sync.Once
		inboxes []chan []byte
	)
	return func(config transport.Config, _ transports.Bus) (transport.Transport, error) {
		once.Do(func() {
			for range config.Size {
				inboxes = append(inboxes, make(chan []byte, relay.InboxLength))
			}
		})
		send := func(message []byte) error {
			receiver, stamped := room.ReadEnvelope(message).Peer, slices.Clone(message)
			room.Envelope{Peer: uint16(config.Rank)}.Put(stamped)
			select {
			case inboxes[receiver] <- stamped:
				return nil
			default:
				return errors.New("the windows let an inbox overflow")
			}
		}
		return relay.New(relay.Socket{Send: send, Inbox: inboxes[config.Rank]}, 0, config.Size), nil
	}
}
