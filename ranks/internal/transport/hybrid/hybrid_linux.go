package hybrid

import (
	"errors"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/shm"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/tcp"
	"github.com/flopdeck/flopdeck/shared"
)

// Transport is one rank's end of the hybrid transport.
type Transport struct {
	config  transport.Config
	rings   *shm.Transport
	sockets *tcp.Transport
}

// New joins the other ranks.
func New(config transport.Config) (transport.Transport, error) {
	rings, err := shm.Join(config)
	if err != nil {
		return nil, err
	}
	sockets, err := tcp.Join(config)
	if err != nil {
		return nil, errors.Join(err, rings.Close())
	}
	return &Transport{config: config, rings: rings, sockets: sockets}, nil
}

// Traits implements [transport.Transport].
func (t *Transport) Traits() transport.Traits {
	traits := t.rings.Traits()
	traits.Name, traits.Hosts, traits.Remote = shared.Hybrid, t.config.Hosts, new(t.sockets.Traits())
	if traits.Note != "" {
		traits.Note = "within a host, " + traits.Note
	}
	return traits
}

// Open implements [transport.Transport].
func (t *Transport) Open(peer int) (transport.Link, error) {
	if t.config.Near(peer) {
		return t.rings.Open(peer)
	}
	return t.sockets.Open(peer)
}

// Poll implements [transport.Transport].
func (t *Transport) Poll(sink transport.Sink) (bool, error) {
	near, err := t.rings.Poll(sink)
	if err != nil {
		return near, err
	}
	far, err := t.sockets.Poll(sink)
	return near || far, err
}

// PollNear implements [transport.NearPoller].
func (t *Transport) PollNear(sink transport.Sink) (bool, error) { return t.rings.Poll(sink) }

// Wait implements [transport.Transport].
func (t *Transport) Wait() error { return t.rings.WaitIn(t.sockets.WaitOr) }

// Close implements [transport.Transport].
func (t *Transport) Close() error { return errors.Join(t.rings.Close(), t.sockets.Close()) }
