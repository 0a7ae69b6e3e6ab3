package member

import (
	"fmt"

	"github.com/flopdeck/flopdeck/ranks/internal/control"
	"github.com/flopdeck/flopdeck/ranks/internal/transport"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/hybrid"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/natslink"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/shm"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/tcp"
	"github.com/flopdeck/flopdeck/shared"
)

// transports is the register of the data planes, fastest first. A new one adds an entry here.
var transports = []struct {
	name      string
	supported bool
	open      func(transport.Config, *control.Member) (transport.Transport, error)
}{
	{shared.SharedMemory, shm.Supported, func(c transport.Config, _ *control.Member) (transport.Transport, error) { return shm.New(c) }},
	{shared.TCP, tcp.Supported, func(c transport.Config, _ *control.Member) (transport.Transport, error) { return tcp.New(c) }},
	{shared.NATS, true, func(c transport.Config, m *control.Member) (transport.Transport, error) {
		conn, prefix, err := m.DataConnection()
		if err != nil {
			return nil, err
		}
		return natslink.New(c, conn, prefix)
	}},
}

// Transports returns the names of those that this platform has, fastest first.
func Transports() (names []string) {
	for _, t := range transports {
		if t.supported {
			names = append(names, t.name)
		}
	}
	return names
}

func (m *Process) openTransport(name string, hosts []int) (transport.Transport, error) {
	config := transport.Config{Rank: m.Rank, Size: m.Size, Hosts: hosts, Secret: []byte(m.Secret), Exchange: m.Exchange}
	if m.Job.Addresses != nil {
		config.Address = m.Job.Addresses[hosts[m.Rank]]
	}
	if name == shared.Hybrid { // it is what auto becomes on several hosts, and no choice of its own
		return hybrid.New(config)
	}
	for _, t := range transports {
		if t.name == name {
			return t.open(config, m.Member)
		}
	}
	return nil, fmt.Errorf("there is no transport %q", name)
}
