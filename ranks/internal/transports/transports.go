// Package transports is the register of the data planes. A new one adds an entry to [All], which
// puts it into --transport, the help, the dashboard's form and the conformance suite.
package transports

import (
	"slices"

	"github.com/nats-io/nats.go"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/hybrid"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/natslink"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/shm"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/tcp"
	"github.com/flopdeck/flopdeck/shared"
)

// All is in the order in which auto prefers them.
var All = []Kind{
	{Name: shared.SharedMemory, Systems: []string{"linux"}, OneHost: true, Open: direct(shm.New)},
	{Name: shared.Hybrid, Systems: []string{"linux"}, Open: direct(hybrid.New)},
	{Name: shared.TCP, Systems: []string{"linux", "darwin"}, Open: direct(tcp.New)},
	{Name: shared.NATS, Open: overNATS},
}

// Kind is a transport that a run can use.
type Kind struct {
	// Name is its spelling on the command line, and the name in its [transport.Traits].
	Name string
	// Systems lists the values of GOOS that have it. Nil means all.
	Systems []string
	// OneHost marks one that cannot join hosts.
	OneHost bool
	// Open joins the other ranks.
	Open Opener
}

// An Opener makes one rank's end of a transport.
type Opener func(transport.Config, Bus) (transport.Transport, error)

// A Bus opens a further connection to the run's NATS server, and returns it with the prefix of the subjects that it may use.
type Bus func() (conn *nats.Conn, prefix string, err error)

// direct is for a transport whose data goes from rank to rank.
func direct(open func(transport.Config) (transport.Transport, error)) Opener {
	return func(config transport.Config, _ Bus) (transport.Transport, error) { return open(config) }
}

func overNATS(config transport.Config, bus Bus) (transport.Transport, error) {
	conn, prefix, err := bus()
	if err != nil {
		return nil, err
	}
	return natslink.New(config, conn, prefix)
}

// Find returns the transport with a name.
func Find(name string) (kind Kind, found bool) {
	if i := slices.IndexFunc(All, func(k Kind) bool { return k.Name == name }); i >= 0 {
		return All[i], true
	}
	return kind, false
}

// RunsOn reports whether all of some systems have the transport.
func (k Kind) RunsOn(systems ...string) bool {
	return k.Systems == nil || !slices.ContainsFunc(systems, func(system string) bool { return !slices.Contains(k.Systems, system) })
}
