package worker

import (
	"context"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/control"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

// Program is the rank of a user's program. It leaves the runtime's settings and the threads' CPUs alone.
type Program struct {
	World *comm.Comm

	worker    *worker
	transport transport.Transport
	// closing has a context of its own, so that its barrier matches none of the program's.
	closing *comm.Comm
	leave   context.CancelFunc
}

// JoinProgram returns when all ranks have called it. If the run ends before [Program.Finish] has, another
// goroutine calls abandoned, with nil if the owner hung up in good order.
func JoinProgram(ticket control.Ticket, abandoned func(error)) (*Program, error) {
	member, err := control.Join(ticket)
	if err != nil {
		return nil, err
	}
	w := &worker{Member: member}
	if w.Job, err = member.FetchJob(); err != nil {
		return nil, err
	}
	w.engines.Store(new([]*p2p.Engine))
	within, leave := context.WithCancel(context.Background())
	p := &Program{worker: w, leave: leave}
	go func() {
		if err := w.attend(); within.Err() == nil {
			abandoned(err)
		}
	}()
	if p.transport, err = w.openTransport(w.Job.Spec.Transport, w.Job.Layout.Hosts); err != nil {
		return nil, err
	}
	engine := p2p.New(p.transport, w.Rank, w.Size, p2p.Options{Spin: !slices.Contains(w.Job.Layout.Crowded, w.Rank), Link: w.Job.Spec.EmulatedLink()})
	w.engines.Store(&[]*p2p.Engine{engine})
	p.World = comm.World(engine, &w.monitor)
	p.closing = p.World.Split(0, 0)
	w.startTrace(p.World)
	w.startProfile()
	return p, nil
}

// Finish returns when all ranks have called it.
func (p *Program) Finish() error {
	w := p.worker
	w.sendProfile(true)
	if err := w.Report(control.Report{Done: true}); err != nil {
		return err
	}
	p.closing.FinishTrace()
	w.sendTrace()
	p.closing.Barrier() // serves the peers that still need this rank
	// Only now is nothing under way that a closed link would lose, and the owner has all reports.
	if _, err := w.Exchange(nil); err != nil {
		return err
	}
	p.leave()
	w.Close()
	return p.transport.Close()
}
