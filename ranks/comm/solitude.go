package comm

import (
	"errors"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

// solitude is the transport of a program that runs by itself. Its messages to itself need none.
type solitude struct{}

func (solitude) Open(int) (transport.Link, error)  { return nil, errors.ErrUnsupported }
func (solitude) Poll(transport.Sink) (bool, error) { return false, nil }
func (solitude) Close() error                      { return nil }

func (solitude) Wait() error {
	return errors.New("deadlock: it waits, and there is no other rank; flopdeck exec --np N starts several")
}

// Traits has the eager limit of shared memory, so that a program behaves as under exec --np 1.
func (solitude) Traits() transport.Traits {
	return transport.Traits{Name: "none", MaxPayload: 32 << 10, EagerLimit: 32 << 10}
}
