package launch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync"

	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/backend/internal/queue"
	"github.com/flopdeck/flopdeck/ranks"
)

// attendant is a process in its seat.
type attendant struct {
	*ranks.Seat
	invitation Invitation
	// run does the work of a span of ranks. Its context ends with the run.
	run func(context.Context, *attendant, span) error
	// keeper is set unless the process is a launcher's.
	keeper bool
	// release gives up the host's place in the queue.
	release func()
	// marks asks the sampling of the sensors for a reading.
	marks chan int
	// keeping is nil unless the ranks are a program's.
	keeping *keeping
}

// Keep takes a seat, and starts the ranks that it is given as children. It returns when the run
// or ctx has ended and none of them is left.
func Keep(ctx context.Context, invitation Invitation) error {
	return attend(ctx, invitation, true, keepRanks)
}

// Sit takes a seat, and becomes the rank that it is given. The process must exit when it returns.
func Sit(ctx context.Context, invitation Invitation) error {
	return attend(ctx, invitation, false, func(during context.Context, a *attendant, given span) error {
		ended := make(chan error, 1)
		go func() { ended <- ranks.Work(a.Ticket(given.First, given.Size)) }()
		select {
		case err := <-ended:
			return err
		case <-during.Done():
			if ctx.Err() != nil {
				return a.Tell(news{Failure: "it was told to stop"})
			}
			return nil
		}
	})
}

func attend(ctx context.Context, invitation Invitation, keeper bool, run func(context.Context, *attendant, span) error) error {
	urls := invitation.URLs
	if invitation.Near == machine.Identify().Host {
		urls = append([]string{invitation.Loopback}, urls...)
	}
	seat, err := ranks.Attend(ctx, invitation.Seat, urls, invitation.Secret, invitation.Access)
	if err != nil {
		return UnseatedError{err}
	}
	defer seat.Close()
	a := &attendant{Seat: seat, invitation: invitation, run: run, keeper: keeper, release: func() {}, marks: make(chan int)}
	defer func() { a.release() }()
	if invitation.Program != nil {
		a.keeping = newKeeping(invitation.Program, a)
		a.run = a.keeping.run
	}
	if err := a.Tell(news{Version: machine.Version()}); err != nil {
		return err
	}
	if err := a.sayHello(); err != nil {
		return err
	}
	return a.serve(ctx)
}

func (a *attendant) sayHello() error {
	share, err := machine.Share()
	if err != nil {
		return err
	}
	h := hello{PID: os.Getpid(), Process: machine.Self(), Identity: machine.Identify(), Node: machine.Node(), Share: share, Interfaces: machine.Interfaces()}
	h.Node.Name = cmp.Or(a.invitation.Name, h.Node.Name)
	h.Local, h.Remote = a.Ends()
	if a.keeping != nil {
		if _, err := a.keeping.Find(); err != nil {
			h.NoProgram = err.Error()
		}
	}
	return a.Tell(news{Hello: &h})
}

// serve obeys orders, each in a goroutine of its own, until the run or ctx ends.
func (a *attendant) serve(ctx context.Context) error {
	var working sync.WaitGroup
	defer working.Wait()
	during, end := context.WithCancel(ctx)
	defer end()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-a.Alive.Done():
			return a.Ending()
		case body := <-a.Orders:
			working.Go(func() {
				if err := a.obey(during, body); err != nil && during.Err() == nil {
					_ = a.Tell(news{Failure: err.Error()}) // fails only if the owner has gone
				}
			})
		}
	}
}

func (a *attendant) obey(ctx context.Context, body json.RawMessage) error {
	var o order
	switch err := json.Unmarshal(body, &o); {
	case err != nil:
		return err
	case o.Reserve:
		return a.reserve(ctx)
	case o.Evict != nil && a.keeper: // or a server could have an agent kill any process of its user
		return errors.New("a keeper ends no process but its own ranks")
	case o.Evict != nil:
		defer evict(o.Evict)
		return a.answer(true)
	case o.Checkup != nil:
		return a.undergo(ctx, *o.Checkup)
	case o.Sense != nil:
		a.sense(ctx, *o.Sense)
	case o.Program != nil && a.keeping != nil:
		a.keeping.obey(ctx, *o.Program)
	case o.Run != nil:
		return a.run(ctx, a, *o.Run)
	}
	return nil
}

func (a *attendant) answer(value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return a.Tell(news{Answer: body})
}

func (a *attendant) reserve(ctx context.Context) error {
	if queue.Busy() {
		if err := a.answer(false); err != nil {
			return err
		}
	}
	release, err := queue.Exclusive(ctx)
	if err != nil {
		return err
	}
	a.release = release
	if err := a.sayHello(); err != nil { // the run that had the host has given back its memory
		return err
	}
	return a.answer(true)
}
