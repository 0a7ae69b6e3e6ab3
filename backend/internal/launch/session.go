package launch

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/flopdeck/flopdeck/ranks"
)

// leaving is how long the end of a run waits for keepers to go by themselves.
const leaving = time.Second

// Session is the owner's side of one run, from the first seat to the last rank. It belongs to one goroutine.
type Session struct {
	Route Route
	// Say is told what the run waits for, where that may take long.
	Say func(string)

	bus        *server.Server
	owner      *ranks.Owner
	invitation Invitation

	seats    []seat
	ranks    []rank
	observe  func(ranks.Report)
	sensing  *sensing
	program  *running
	shortcut chan programNews
	fault    *fault
	ticker   *time.Ticker
	// quiet counts the ticks since a seat was taken or a rank joined, and holds the seats that have stopped that clock.
	quiet int
	holds atomic.Int32

	keepers     sync.WaitGroup
	keeperEnds  chan keeperEnd
	stopKeepers context.CancelFunc
	closed      bool
}

type keeperEnd struct {
	seat int
	err  error
}

// NewSession returns a session that has not been opened. It must be closed.
func NewSession(route Route) *Session {
	s := &Session{
		Route: route, Say: func(string) {}, observe: func(ranks.Report) {}, stopKeepers: func() {},
		seats: make([]seat, len(route.Seats)), keeperEnds: make(chan keeperEnd, len(route.Seats)), shortcut: make(chan programNews),
	}
	for i := range s.seats {
		s.seats[i].Seat, s.seats[i].number = route.Seats[i], i
	}
	return s
}

// Open makes the session ready for its seats, and returns the invitation of the first. Further calls only return that.
func (s *Session) Open() (invitation Invitation, err error) {
	if s.owner != nil {
		return s.invitation, nil
	}
	bus := s.Route.Bus
	secret, url := cmp.Or(bus.Secret, ranks.Secret(rand.Text())), bus.URL
	if url != "" {
		s.invitation = Invitation{URLs: []string{url}, Secret: secret, Access: &bus.Access}
	} else {
		if s.bus, s.invitation, err = startBus(secret, bus.Address, s.Route.Name != LocalRoute); err != nil {
			return invitation, err
		}
		url = s.invitation.Loopback
	}
	if s.owner, err = ranks.Listen(url, secret, s.invitation.Access); err != nil {
		return invitation, fmt.Errorf("connecting to NATS: %w", err)
	}
	s.ticker = time.NewTicker(tick)
	return s.invitation, nil
}

func (s *Session) startKeepers() {
	var ctx context.Context
	ctx, s.stopKeepers = context.WithCancel(context.Background())
	hold := func() func() {
		s.holds.Add(1)
		return sync.OnceFunc(func() { s.holds.Add(-1) })
	}
	for i := range s.seats {
		invitation := s.invitation
		invitation.Seat, invitation.Program, invitation.shortcut = i, s.Route.Program, s.shortcut
		s.keepers.Go(func() { s.keeperEnds <- keeperEnd{i, s.Route.Start(ctx, invitation, hold)} })
	}
}

// Close dismisses all seats and ranks. When it returns, the keepers that can be reached have gone with their ranks.
func (s *Session) Close() {
	if s.closed {
		return
	}
	s.closed = true
	if s.owner != nil {
		s.ticker.Stop()
		s.owner.Close()
	}
	// Cutting a keeper off works too, but it would still be killing its ranks when we return.
	impatient := time.AfterFunc(leaving, s.stopKeepers)
	if s.ranks == nil {
		s.stopKeepers()
	}
	s.keepers.Wait()
	impatient.Stop()
	s.stopKeepers()
	if s.bus != nil {
		s.bus.Shutdown()
		s.bus.WaitForShutdown()
	}
}
