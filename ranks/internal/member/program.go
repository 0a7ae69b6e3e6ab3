package member

import (
	"slices"
	"sync/atomic"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/control"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
)

// Program is the rank of a user's program. It leaves the runtime's settings and the threads' CPUs alone.
type Program struct {
	World *comm.Comm

	rank   *Process
	engine *p2p.Engine
	// closing has a context of its own, so that its barrier matches none of the program's.
	closing  *comm.Comm
	finished atomic.Bool
}

// JoinProgram returns when all ranks have called it. If the run ends before [Program.Finish] has, another
// goroutine calls abandoned, with nil if the owner hung up in good order.
func JoinProgram(ticket control.Ticket, abandoned func(error)) (*Program, error) {
	m, err := Join(ticket)
	if err != nil {
		return nil, err
	}
	p := &Program{rank: m}
	go func() {
		if err := m.Attend(); !p.finished.Load() {
			abandoned(err)
		}
	}()
	spec, layout := m.Job.Spec, m.Job.Layout
	options := p2p.Options{Spin: !slices.Contains(layout.Crowded, m.Rank), Link: spec.EmulatedLink()}
	if p.World, p.engine, err = m.Connect(spec.Transport, layout.Hosts, options); err != nil {
		return nil, err
	}
	p.closing = p.World.Split(0, 0)
	m.StartTrace(p.World)
	m.StartProfile()
	return p, nil
}

// Finish returns when all ranks have called it.
func (p *Program) Finish() error {
	m := p.rank
	m.SendProfile(true)
	if err := m.Report(control.Report{Done: true}); err != nil {
		return err
	}
	p.closing.FinishTrace()
	m.SendTrace()
	p.closing.Barrier() // serves the peers that still need this rank
	// Only now is nothing under way that a closed link would lose, and the owner has all reports.
	if _, err := m.Exchange(nil); err != nil {
		return err
	}
	p.finished.Store(true)
	m.Close()
	return p.engine.Close()
}
