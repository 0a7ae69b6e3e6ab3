package rank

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

	process *Process
	engine  *p2p.Engine
	// closing has a context of its own, so that its barrier matches none of the program's.
	closing  *comm.Comm
	finished atomic.Bool
}

// JoinProgram returns when all ranks have called it. If the run ends before [Program.Finish] has, another
// goroutine calls abandoned, with nil if the owner hung up in good order.
func JoinProgram(ticket control.Ticket, abandoned func(error)) (*Program, error) {
	process, err := Join(ticket)
	if err != nil {
		return nil, err
	}
	p := &Program{process: process}
	go func() {
		if err := process.Attend(); !p.finished.Load() {
			abandoned(err)
		}
	}()
	spec, layout := process.Job.Spec, process.Job.Layout
	options := p2p.Options{Spin: !slices.Contains(layout.Crowded, process.Rank), Link: spec.EmulatedLink()}
	if p.World, p.engine, err = process.Connect(spec.Transport, layout.Hosts, options); err != nil {
		return nil, err
	}
	p.closing = p.World.Split(0, 0)
	process.StartTrace(p.World)
	process.StartProfile()
	return p, nil
}

// Finish returns when all ranks have called it.
func (p *Program) Finish() error {
	process := p.process
	process.SendProfile(true)
	if err := process.Report(control.Report{Done: true}); err != nil {
		return err
	}
	p.closing.FinishTrace()
	process.SendTrace()
	p.closing.Barrier() // serves the peers that still need this rank
	// Only now is nothing under way that a closed link would lose, and the owner has all reports.
	if _, err := process.Exchange(nil); err != nil {
		return err
	}
	p.finished.Store(true)
	process.Close()
	return p.engine.Close()
}
