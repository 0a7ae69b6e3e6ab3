// Package member is what every rank does for its run, whether it runs benchmarks or a user's program:
// it opens transports, and sends heartbeats, its profile and its trace. It imports no benchmark.
package member

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/control"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/ranks/internal/profile"
	"github.com/flopdeck/flopdeck/ranks/internal/tracer"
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
func Join(ticket control.Ticket) (m *Process, err error) {
	m = &Process{}
	m.engines.Store(new([]*p2p.Engine))
	if m.Member, err = control.Join(ticket); err == nil {
		m.Job, err = m.FetchJob()
	}
	return m, err
}

// Attend sends heartbeats and snapshots until the lifeline ends.
func (m *Process) Attend() error {
	for beat, snapshot := time.Tick(control.HeartbeatInterval), time.Tick(m.profileInterval()); ; {
		select {
		case <-beat:
			m.heartbeat()
		case <-snapshot:
			m.SendProfile(false)
		case <-m.LastCall:
			m.heartbeat()
			m.SendProfile(false)
			m.SendTrace()
			_ = m.Report(control.Report{Flushed: true})
		case <-m.Alive.Done():
			return m.Ending()
		}
	}
}

// Connect opens a transport, and returns the world over it with its engine. Every rank must call it.
func (m *Process) Connect(transport string, hosts []int, options p2p.Options) (*comm.Comm, *p2p.Engine, error) {
	t, err := m.openTransport(transport, hosts)
	if err != nil {
		return nil, nil, err
	}
	engine := p2p.New(t, m.Rank, m.Size, options)
	m.engines.Store(new(append(slices.Clone(*m.engines.Load()), engine)))
	return comm.World(engine, &m.monitor), engine, nil
}

// Linger keeps a rank that is done at the service of its peers, which may still read its memory or wait for its credit.
func (m *Process) Linger() {
	defer func() { _ = recover() }() // a link that breaks now is for its other end to report
	if engines := *m.engines.Load(); len(engines) > 0 {
		for idle := (p2p.Idler{}); ; {
			idle.Step(engines[0])
		}
	}
}
