package launch

// This file holds what only a launcher's seats need: nobody of ours is their parent.

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/ranks"
)

// UnseatedError says that a process did not get as far as its seat, so it may try again.
type UnseatedError struct{ error }

func (e UnseatedError) Unwrap() error { return e.error }

// ErrNoRun means that NATS let a process in, but no owner listens there.
var ErrNoRun = ranks.ErrNoRun

// Died tells the session that the process of a seat has ended. Any goroutine may call it, once for a seat.
func (s *Session) Died(seat int) { s.keeperEnds <- keeperEnd{seat: seat} }

// Muster waits for the seats of a run that has ended before it needed them, since only those that are taken
// can be dismissed. It reports whether it, or the run, has waited for one in vain.
func (s *Session) Muster(ctx context.Context) (absent bool) {
	s.watch(ctx, func() bool { return s.fault != nil || s.seated() })
	return s.fault != nil && s.fault.weight == stall && !s.seated()
}

// Evict removes the seats that have fallen silent, or the launcher would wait for them for ever.
// It reports false if one of them has no other process of the run on its host.
func (s *Session) Evict() (all bool) {
	silent := func(t *seat) bool {
		if s.ranks == nil || s.program != nil {
			return t.silence > mostSilence/2
		}
		return s.ranks[t.number].silence > mostSilence/2
	}
	all = true
	frozen, helpers := map[string][]machine.Process{}, map[string]*seat{}
	for i := range s.seats {
		switch t := &s.seats[i]; {
		case t.hello == nil:
			all = false // it may have frozen before its first word
		case silent(t):
			frozen[t.hello.Process.Space] = append(frozen[t.hello.Process.Space], t.hello.Process)
		default:
			helpers[t.hello.Process.Space] = t
		}
	}
	var asked []*seat
	own := machine.Self().Space
	for space, processes := range frozen {
		if helper := helpers[space]; space != own && helper != nil && s.owner.Order(helper.number, order{Evict: processes}) == nil {
			helper.answer, asked = nil, append(asked, helper)
		} else if space != own {
			all = false
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), lastWords)
	defer cancel()
	s.watch(ctx, func() bool { return !slices.ContainsFunc(asked, func(t *seat) bool { return t.answer == nil }) })
	s.owner.Close()
	evict(frozen[own])
	return all
}

// evict lets stopped processes go on, so that they can leave in good order, and kills those that do not.
func evict(processes []machine.Process) {
	signal := func(with os.Signal) {
		for _, p := range processes {
			if process, err := os.FindProcess(p.PID); err == nil && p.Running() {
				_ = process.Signal(with) // it may just have ended
			}
		}
	}
	signal(resume)
	// Rank 0 stays until its child, the owner, has ended.
	processes = slices.DeleteFunc(processes, func(p machine.Process) bool { return p.PID == os.Getppid() })
	for start := time.Now(); time.Since(start) < 2*leaving && slices.ContainsFunc(processes, machine.Process.Running); {
		time.Sleep(20 * time.Millisecond)
	}
	signal(os.Kill)
}

// settle decides what a signal to the owner means. A launcher sends one when the user cancels, but also when a task has died.
func (s *Session) settle(ctx context.Context) error {
	s.probeAll()
	for i := 0; s.ranks == nil && i < len(s.seats); i++ {
		if s.seats[i].hello != nil {
			s.owner.ProbeSeat(i)
		}
	}
	brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	if s.watch(brief, func() bool { return false }); s.fault != nil && s.fault.weight >= vanished {
		return s.fault.error
	}
	return ctx.Err()
}
