package launch

// This file is a seat's side of a program.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// parting is how long a rank may take to end when it is asked to, and its children to close its output when it has ended.
const parting = time.Second

// keeping runs a program on a seat.
type keeping struct {
	*Program
	tell     func(programNews)
	shortcut chan<- programNews
	// unwritten holds a token for each piece of output that the owner has not written.
	unwritten chan struct{}
	input     chan []byte
	stopped   context.Context
	stop      context.CancelFunc
	groups    groups
}

func newKeeping(p *Program, a *attendant) *keeping {
	k := &keeping{Program: p, shortcut: a.invitation.shortcut, unwritten: make(chan struct{}, window), input: make(chan []byte, 1)}
	k.tell = func(n programNews) { _ = a.Tell(news{Program: &n}) } // if the owner has gone, the run's context ends
	k.stopped, k.stop = context.WithCancel(context.Background())
	return k
}

func (k *keeping) obey(ctx context.Context, o programOrder) {
	switch {
	case o.Stop:
		k.stop()
	case o.Written:
		select {
		case <-k.unwritten:
		default:
		}
	case o.Input != nil:
		select {
		case k.input <- *o.Input:
		case <-ctx.Done():
		}
	}
}

// run starts the ranks, and returns when they have ended and their output is sent. It kills them when ctx ends.
func (k *keeping) run(ctx context.Context, a *attendant, given span) error {
	// A child that is to die with its parent dies with the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer k.groups.followSuspension()()
	var running sync.WaitGroup
	defer running.Wait()
	for rank := given.First; rank < given.First+given.Count; rank++ {
		if k.stopped.Err() != nil || ctx.Err() != nil {
			k.tell(programNews{Rank: rank, Drained: &drained{}})
			continue
		}
		cmd, outputs, err := k.start(ctx, rank, given.Merged, a.Ticket(rank, given.Size).ProgramEnvironment())
		if err != nil {
			k.tell(programNews{Rank: rank, Unstartable: err.Error()})
			continue
		}
		k.groups.add(cmd.Process)
		k.tell(programNews{Rank: rank, PID: cmd.Process.Pid})
		running.Go(func() { k.follow(ctx, rank, cmd, outputs) })
	}
	return nil
}

// start returns a rank's process with the pipes of its standard output and, unless they are merged, its standard error.
func (k *keeping) start(ctx context.Context, rank int, merged bool, environment []string) (cmd *exec.Cmd, outputs []*os.File, err error) {
	path, err := k.Find()
	if err != nil {
		return nil, nil, err
	}
	cmd = &exec.Cmd{Path: path, Args: k.Words, Dir: k.folder(), SysProcAttr: apart()}
	cmd.Env = append(cmd.Environ(), environment...)
	var theirs []*os.File
	defer func() {
		if closeAll(theirs); err != nil {
			closeAll(outputs)
		}
	}()
	for len(outputs) == 0 || len(outputs) == 1 && !merged {
		ours, its, err := os.Pipe()
		if err != nil {
			return nil, outputs, err
		}
		outputs, theirs = append(outputs, ours), append(theirs, its)
	}
	cmd.Stdout, cmd.Stderr = theirs[0], theirs[len(theirs)-1]
	if rank == 0 && k.Stdin != nil {
		cmd.Stdin = k.Stdin
	} else if rank == 0 {
		its, ours, err := os.Pipe()
		if err != nil {
			return nil, outputs, err
		}
		cmd.Stdin, theirs = its, append(theirs, its)
		go k.feed(ctx, ours)
	}
	if err := cmd.Start(); err != nil {
		return nil, outputs, fmt.Errorf("the program %q cannot be started: %w", k.Words[0], err)
	}
	return cmd, outputs, nil
}

func closeAll(files []*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}

// feed fetches the owner's standard input for rank 0.
func (k *keeping) feed(ctx context.Context, to *os.File) {
	defer to.Close()
	for {
		k.tell(programNews{Hungry: true})
		select {
		case piece := <-k.input:
			if _, err := to.Write(piece); err != nil || len(piece) == 0 {
				return
			}
		case <-ctx.Done():
			return
		}
	}
}

// follow passes on a rank's output and its end. Its children end with it.
func (k *keeping) follow(ctx context.Context, rank int, cmd *exec.Cmd, outputs []*os.File) {
	defer closeAll(outputs)
	kill := func() { k.groups.kill(cmd.Process) }
	defer context.AfterFunc(ctx, kill)()
	defer context.AfterFunc(k.stopped, func() {
		k.groups.terminate(cmd.Process)
		time.AfterFunc(parting, kill)
	})()
	var reading sync.WaitGroup
	var complaints tail
	for i, pipe := range outputs {
		reading.Go(func() {
			readToEnd(pipe, func(piece []byte) {
				if i == len(outputs)-1 {
					complaints.add(piece)
				}
				k.send(ctx, rank, i > 0, piece)
			})
		})
	}
	var ended exit
	if _ = cmd.Wait(); !cmd.ProcessState.Success() && k.stopped.Err() == nil && ctx.Err() == nil { // its state says how it ended
		ended.Failure = cmd.ProcessState.String()
	}
	k.tell(programNews{Rank: rank, Exit: &ended})
	impatient := time.AfterFunc(parting, func() {
		kill()
		for _, pipe := range outputs {
			_ = pipe.SetReadDeadline(time.Now()) // a child that has left the session may hold it for ever
		}
	})
	reading.Wait()
	impatient.Stop()
	kill()
	k.tell(programNews{Rank: rank, Drained: &drained{Panic: complaints.panicLine()}})
}

func (k *keeping) send(ctx context.Context, rank int, stderr bool, piece []byte) {
	n := programNews{Rank: rank, Stdout: bytes.Clone(piece)}
	if stderr {
		n.Stdout, n.Stderr = nil, n.Stdout
	}
	if k.shortcut != nil {
		select {
		case k.shortcut <- n:
		case <-ctx.Done():
		}
		return
	}
	select {
	case k.unwritten <- struct{}{}:
		k.tell(n)
	case <-ctx.Done():
	}
}

// readToEnd reads a pipe until it is closed or, once its deadline has passed, empty.
func readToEnd(pipe *os.File, take func([]byte)) {
	buffer := make([]byte, pieceSize)
	for {
		n, err := pipe.Read(buffer)
		if n > 0 {
			take(buffer[:n])
		}
		if errors.Is(err, os.ErrDeadlineExceeded) {
			break
		} else if err != nil {
			return
		}
	}
	const largestPipe = 1 << 20
	for range largestPipe / pieceSize {
		n := readNow(pipe, buffer)
		if n <= 0 {
			return
		}
		take(buffer[:n])
	}
}

// tail keeps the last bytes of a stream.
type tail []byte

func (t *tail) add(piece []byte) {
	const most = 16 << 10
	*t = append(*t, piece[max(0, len(piece)-most):]...)
	*t = slices.Delete(*t, 0, max(0, len(*t)-most))
}

func (t tail) panicLine() (found string) {
	for line := range bytes.Lines(t) {
		if bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: ")) {
			found = shared.Shorten(shared.Printable(string(bytes.TrimSpace(line))), 500)
		}
	}
	return found
}
