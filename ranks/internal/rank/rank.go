// Package rank is what every rank process does for its run, whether it runs benchmarks or a user's program:
// it opens transports, and sends heartbeats, its profile and its trace. It imports no benchmark.
package rank

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/control"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/ranks/internal/profile"
	"github.com/flopdeck/flopdeck/ranks/internal/tracer"
	"github.com/flopdeck/flopdeck/ranks/internal/transport"
	"github.com/flopdeck/flopdeck/ranks/internal/transports"
	"github.com/flopdeck/flopdeck/shared"
)

// Process is a rank that has joined a run.
type Process struct {
	*control.Member
	Job *control.Job
	// Progress, if it is set before [Process.Attend], gives each heartbeat the section, its finished share and its new cases.
	Progress func() (section string, done float64, added []shared.NewCases)

	engines atomic.Pointer[[]*p2p.Engine] // one for each transport that is open
	sleep   sleep
	monitor comm.Monitor
	profile atomic.Pointer[profile.Recorder]
	sending sync.Mutex // keeps the snapshots of the profile in order

	trace        atomic.Pointer[tracer.Recorder]
	sendingTrace sync.Mutex
}

// Join connects to the owner, and fetches the job.
func Join(ticket control.Ticket) (p *Process, err error) {
	p = &Process{}
	p.engines.Store(new([]*p2p.Engine))
	if p.Member, err = control.Join(ticket); err == nil {
		p.Job, err = p.FetchJob()
	}
	return p, err
}

// Attend sends heartbeats and snapshots until the lifeline ends.
func (p *Process) Attend() error {
	for beat, snapshot := time.Tick(control.HeartbeatInterval), time.Tick(p.profileInterval()); ; {
		select {
		case <-beat:
			p.heartbeat()
		case <-snapshot:
			p.SendProfile(false)
		case <-p.LastCall:
			p.heartbeat()
			p.SendProfile(false)
			p.SendTrace()
			_ = p.Report(control.Report{Flushed: true})
		case <-p.Alive.Done():
			return p.Ending()
		}
	}
}

// Connect opens a transport, and returns the world over it with its engine. Every rank must call it.
func (p *Process) Connect(name string, hosts []int, options p2p.Options) (*comm.Comm, *p2p.Engine, error) {
	t, err := p.openTransport(name, hosts)
	if err != nil {
		return nil, nil, err
	}
	engine := p2p.New(t, p.Rank, p.Size, options)
	p.engines.Store(new(append(slices.Clone(*p.engines.Load()), engine)))
	return comm.World(engine, &p.monitor), engine, nil
}

func (p *Process) openTransport(name string, hosts []int) (transport.Transport, error) {
	kind, found := transports.Find(name)
	if !found {
		return nil, fmt.Errorf("there is no transport %q", name)
	}
	config := transport.Config{Rank: p.Rank, Size: p.Size, Hosts: hosts, Secret: []byte(p.Secret), Exchange: p.Exchange}
	if p.Job.Addresses != nil {
		config.Address = p.Job.Addresses[hosts[p.Rank]]
	}
	return kind.Open(config, p.DataConnection)
}

// Linger keeps a rank that is done at the service of its peers, which may still read its memory or wait for its credit.
func (p *Process) Linger() {
	defer func() { _ = recover() }() // a link that breaks now is for its other end to report
	if engines := *p.engines.Load(); len(engines) > 0 {
		for idle := (p2p.Idler{}); ; {
			idle.Step(engines[0])
		}
	}
}
