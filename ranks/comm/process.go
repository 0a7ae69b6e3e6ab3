package comm

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	inner "github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/control"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/ranks/internal/rank"
)

// process is what the communicators of one rank share.
type process struct {
	world *inner.Comm
	leave func() error
	start time.Time
	// busy is set during a call, which has the other fields to itself.
	busy     atomic.Bool
	finished bool
	// unfinished counts the requests that no wait or test has completed.
	unfinished int
	scratch    []inner.Request
}

var (
	joining atomic.Bool
	joined  atomic.Pointer[process]
)

// Join makes this process a rank, and returns the communicator of all ranks: the world.
// It waits until all have called it. A process joins once, and must then call [Finish].
func Join() *Comm {
	if joining.Swap(true) {
		panic(fmt.Errorf("comm.Join on rank %d: it was called before", current("Join").world.Rank()))
	}
	p := &process{}
	if err := attempt(p.join); err != nil {
		panic(fmt.Errorf("comm.Join: %w", err))
	}
	p.start = clock.Now()
	joined.Store(p)
	return &Comm{p, p.world}
}

func (p *process) join() {
	ticket, err := control.TakeProgramTicket()
	if must(err); ticket == nil {
		p.world, p.leave = inner.World(p2p.New(solitude{}, 0, 1, p2p.Options{}), &inner.Monitor{}), func() error { return nil }
		return
	}
	program, err := rank.JoinProgram(*ticket, func(err error) {
		if err != nil {
			panic(fmt.Errorf("comm on rank %d: %w", ticket.Rank, err))
		}
		os.Exit(1) // the run was ended, and flopdeck has said why
	})
	must(err)
	p.world, p.leave = program.World, program.Finish
}

// Finish ends this rank's part in the communication, and waits until all ranks have called it.
// Every [Request] must be complete by then. The program may go on, without further calls.
//
// It may be deferred: during a panic it does nothing, so that the panic is seen.
func Finish() {
	if panicking() {
		return
	}
	p := current("Finish")
	p.call("Finish", func() {
		if p.unfinished > 0 {
			misuse("%d of its Isend and Irecv calls had no Wait", p.unfinished)
		}
		p.finished = true
		must(p.leave())
		p.world.ReleaseBuffers()
	})
}

// panicking looks at the stack, since recover works only in the deferred function itself, and changes how a panic prints.
func panicking() bool {
	var callers [64]uintptr
	for frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])]); ; {
		if frame, more := frames.Next(); frame.Function == "runtime.gopanic" || !more {
			return frame.Function == "runtime.gopanic"
		}
	}
}

// Phase names the part of the program that this rank now enters, for the profile and the trace.
// It lasts until the next call of Phase. The empty name stands for no phase.
func Phase(name string) {
	p := current("Phase")
	p.call("Phase", func() { p.world.Region(name) })
}

// Clock returns the time since [Join] returned on this rank.
func Clock() time.Duration { return clock.Since(current("Clock").start) }

func current(call string) *process {
	p := joined.Load()
	if p == nil {
		panic(fmt.Errorf("comm.%s: call comm.Join first", call))
	}
	return p
}

// call runs the body of a call, and names the call in whatever goes wrong.
func (p *process) call(name string, body func()) {
	var err error
	switch {
	case p.busy.Swap(true):
		err = errors.New("another goroutine is within a call; only one may call at a time")
	case p.finished:
		err = errors.New("it was called after Finish")
		p.busy.Store(false)
	default:
		err = attempt(body)
		p.busy.Store(false)
	}
	if err == nil {
		return
	}
	if _, broken := errors.AsType[syscall.Errno](err); broken {
		time.Sleep(2 * time.Second) // a peer has probably died, and it is the one to be named
	}
	panic(fmt.Errorf("comm.%s on rank %d: %w", name, p.world.Rank(), err))
}

// attempt returns the error with which body panics.
func attempt(body func()) (err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case error:
			err = problem
		default:
			err = fmt.Errorf("%v", problem)
		}
	}()
	body()
	return nil
}

func misuse(format string, args ...any) { panic(fmt.Errorf(format, args...)) }

func must(err error) {
	if err != nil {
		panic(err)
	}
}
