// Package commtest runs ranks as goroutines of a test, over the real transports.
package commtest

import (
	"crypto/rand"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/ranks/internal/transport"
	"github.com/flopdeck/flopdeck/ranks/internal/transports"
)

// Setup is a transport with options for the engine above it.
type Setup struct {
	Transport string
	p2p.Options
	// Hosts is a pattern, repeated as needed, of the hosts that the ranks are taken to be on. Nil means one host.
	Hosts []int
	// Wrap, if set, stands between each rank's engine and its transport.
	Wrap func(rank int, t transport.Transport) transport.Transport
}

func (s Setup) hosts(size int) []int {
	if s.Hosts == nil {
		return nil
	}
	return slices.Repeat(s.Hosts, size)[:size]
}

// Fastest is the setup for tests that are not about the transport.
func Fastest() Setup {
	for _, kind := range transports.All {
		if kind.RunsOn(transports.Here) {
			return Setup{Transport: kind.Name}
		}
	}
	panic("this platform has no transport")
}

// Effort returns the first of two sizes or lists of cases, or under -short the second.
func Effort[T any](full, short T) T {
	if testing.Short() {
		return short
	}
	return full
}

// Run calls body on each of size ranks over the fastest transport.
func Run(tb testing.TB, size int, body func(*comm.Comm)) {
	tb.Helper()
	Fastest().Run(tb, size, body)
}

// Run calls body on each of size ranks, and returns when all have. A panic or a hang fails the test.
func (s Setup) Run(tb testing.TB, size int, body func(*comm.Comm)) {
	tb.Helper()
	open, bus := s.opener(tb), &bus{}
	defer bus.stop()
	board, secret := newBoard(size), []byte(rand.Text())
	outcomes, finished := make(chan error, size), make(chan struct{})
	var closing sync.WaitGroup
	for rank := range size {
		closing.Go(func() {
			defer func() {
				if problem := recover(); problem != nil {
					outcomes <- fmt.Errorf("rank %d: %v\n%s", rank, problem, debug.Stack())
				}
			}()
			t, err := open(transport.Config{Rank: rank, Size: size, Hosts: s.hosts(size), Secret: secret, Exchange: board.exchange(rank)}, bus.connect)
			if err != nil {
				panic(err)
			}
			if s.Wrap != nil {
				t = s.Wrap(rank, t)
			}
			world := comm.World(p2p.New(t, rank, size, s.Options), &comm.Monitor{})
			body(world)
			world.ReleaseBuffers()
			outcomes <- nil
			<-finished
			if err := t.Close(); err != nil {
				tb.Errorf("rank %d: closing: %v", rank, err)
			}
		})
	}
	for range size {
		select {
		case err := <-outcomes:
			if err != nil {
				tb.Fatal(err)
			}
		case <-time.After(3 * time.Minute):
			tb.Fatal("the ranks hang")
		}
	}
	close(finished)
	closing.Wait()
}

func (s Setup) opener(tb testing.TB) transports.Opener {
	tb.Helper()
	if s.Transport == Relay {
		return relayOpener()
	}
	kind, found := transports.Find(s.Transport)
	if !found {
		tb.Fatalf("there is no transport %q", s.Transport)
	}
	if !kind.RunsOn(transports.Here) {
		tb.Skipf("this platform has no %s transport", s.Transport)
	}
	return kind.Open
}

// board stands in for the control plane. It serves two exchanges, which is the most that a transport needs.
type board [2]struct {
	values [][]byte
	posted sync.WaitGroup
}

func newBoard(size int) *board {
	b := &board{}
	for i := range b {
		b[i].values = make([][]byte, size)
		b[i].posted.Add(size)
	}
	return b
}

func (b *board) exchange(rank int) func([]byte) ([][]byte, error) {
	rounds := b[:]
	return func(mine []byte) ([][]byte, error) {
		round := &rounds[0]
		rounds, round.values[rank] = rounds[1:], mine
		round.posted.Done()
		round.posted.Wait()
		return round.values, nil
	}
}
