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

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/ranks/internal/transport"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/hybrid"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/natslink"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/shm"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/tcp"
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
	if shm.Supported {
		return Setup{Transport: "shm"}
	}
	return Setup{Transport: "nats"}
}

// Run calls body on each of size ranks over the fastest transport.
func Run(tb testing.TB, size int, body func(*comm.Comm)) {
	tb.Helper()
	Fastest().Run(tb, size, body)
}

// Run calls body on each of size ranks, and returns when all have. A panic or a hang fails the test.
func (s Setup) Run(tb testing.TB, size int, body func(*comm.Comm)) {
	tb.Helper()
	open, stop := s.opener(tb)
	defer stop()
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
			t, err := open(transport.Config{Rank: rank, Size: size, Hosts: s.hosts(size), Secret: secret, Exchange: board.exchange(rank)})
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

func (s Setup) opener(tb testing.TB) (open func(transport.Config) (transport.Transport, error), stop func()) {
	tb.Helper()
	switch {
	case s.Transport == "shm" && shm.Supported:
		return shm.New, func() {}
	case s.Transport == "tcp" && tcp.Supported:
		return tcp.New, func() {}
	case s.Transport == "shm+tcp" && hybrid.Supported:
		return hybrid.New, func() {}
	case s.Transport == "relay":
		return relayOpener(), func() {}
	case s.Transport != "nats":
		tb.Skipf("this platform has no %s transport", s.Transport)
	}
	bus, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true})
	if err != nil {
		tb.Fatal(err)
	}
	if bus.Start(); !bus.ReadyForConnections(time.Minute) {
		tb.Fatal("NATS did not start")
	}
	return func(config transport.Config) (transport.Transport, error) {
		conn, err := nats.Connect(bus.ClientURL(), nats.NoReconnect(), nats.Timeout(time.Minute))
		if err != nil {
			return nil, err
		}
		return natslink.New(config, conn, "data")
	}, func() { bus.Shutdown(); bus.WaitForShutdown() }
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
