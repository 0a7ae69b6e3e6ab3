package launch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/shared"
)

// DefaultPatience is how long a run waits for its next seat to be taken.
const DefaultPatience = 12 * time.Second

// seat is what the owner knows of one.
type seat struct {
	Seat
	number  int
	hello   *hello
	answer  json.RawMessage
	silence int // ticks since its last word
	// trouble says why the seat is lost, in words that follow its name.
	trouble      string
	otherVersion bool
	span         span
}

func (t *seat) host() string {
	if t.hello != nil {
		return cmp.Or(t.Name, t.hello.Node.Name)
	}
	return t.Name
}

// describe names a seat as the user thinks of it: a launcher's is a rank, and any other a host.
func (s *Session) describe(t *seat) string {
	switch {
	case s.Route.Start != nil:
		return "host " + cmp.Or(t.host(), machine.System().Host)
	case t.hello != nil:
		return fmt.Sprintf("rank %d (host %s, process ID %d)", t.number, t.host(), t.hello.PID)
	case t.Name != "":
		return fmt.Sprintf("rank %d (host %s)", t.number, t.Name)
	}
	return fmt.Sprintf("rank %d", t.number)
}

// Gather starts the keepers, if the route has any, and waits until every seat is taken and its host is free.
func (s *Session) Gather(ctx context.Context) error {
	if _, err := s.Open(); err != nil {
		return err
	}
	if s.Route.Start != nil {
		s.startKeepers()
	}
	err := s.await(ctx, s.seated)
	if err == nil && s.Route.Seated != nil {
		s.Route.Seated()
	}
	if err != nil && s.Route.Start != nil {
		s.hearTheRest(ctx)
	}
	if err == nil && !s.Route.Reserved {
		err = s.reserve(ctx)
	}
	if troubles := s.troubles(); troubles != nil && (ctx.Err() == nil || !errors.Is(err, ctx.Err())) {
		return troubles
	}
	return err
}

func (s *Session) seated() bool {
	return !slices.ContainsFunc(s.seats, func(t seat) bool { return t.hello == nil })
}

// hearTheRest waits a while for the hosts that are still joining, since a refusal comes much sooner than a timeout.
// The loss of a host that had joined ends the wait.
func (s *Session) hearTheRest(ctx context.Context) {
	brief, cancel := context.WithTimeout(ctx, DefaultPatience)
	defer cancel()
	s.watch(brief, func() bool {
		lost, joining := 0, 0
		for i := range s.seats {
			switch t := &s.seats[i]; {
			case t.trouble != "" && t.hello != nil && !t.otherVersion:
				return true
			case t.trouble != "":
				lost++
			case t.hello == nil:
				joining++
			}
		}
		return lost == 0 || lost >= mostLines || joining == 0
	})
}

// troubles names the seats that are lost, so that one attempt shows all hosts that need mending.
func (s *Session) troubles() error {
	var lines []string
	for i := range s.seats {
		if t := &s.seats[i]; t.trouble != "" {
			lines = append(lines, s.describe(t)+" "+t.trouble)
		}
	}
	if lines == nil {
		return nil
	}
	return errors.New(abridge(lines))
}

const mostLines = 16

// abridge joins the first of many lines.
func abridge(lines []string) string {
	if len(lines) > mostLines {
		lines = append(lines[:mostLines:mostLines], fmt.Sprintf("and %d more", len(lines)-mostLines))
	}
	return strings.Join(lines, "\n")
}

// reserve waits in the queue of each machine. All runs take machines in one order, so that no two wait for each other.
func (s *Session) reserve(ctx context.Context) error {
	var turns []*seat
	for i := range s.seats {
		turns = append(turns, &s.seats[i])
	}
	slices.SortStableFunc(turns, func(a, b *seat) int { return cmp.Compare(a.hello.Identity.Machine, b.hello.Identity.Machine) })
	for _, t := range slices.CompactFunc(turns, func(a, b *seat) bool { return a.hello.Identity.Machine == b.hello.Identity.Machine }) {
		if err := s.owner.Order(t.number, order{Reserve: true}); err != nil {
			return err
		}
		for string(t.answer) != "true" {
			t.answer = nil
			if err := s.await(ctx, func() bool { return t.answer != nil }); err != nil {
				return err
			}
			if string(t.answer) == "false" {
				s.Say(fmt.Sprintf("Waiting for another run on host %s to end.", t.host()))
			}
		}
	}
	return nil
}

func (s *Session) lose(t *seat, w weight, format string, args ...any) {
	if t.trouble == "" || s.fault == nil || w > s.fault.weight {
		t.trouble = strings.TrimSpace(fmt.Sprintf(format, args...))
	}
	s.fail(w, errors.New(s.describe(t)+" "+t.trouble))
}

func (s *Session) hearSeat(t *seat, body json.RawMessage, gone bool) {
	if gone {
		s.seatVanished(t)
		return
	}
	var n news
	t.silence = 0
	// A probe's answer has no body, and another version's hello may be unreadable.
	if json.Unmarshal(body, &n) != nil {
		return
	}
	switch {
	case n.Version != "" && !machine.SameSource(n.Version):
		t.otherVersion = true
		s.lose(t, died, "runs flopdeck %s, but the run was started with %s; use one version on all hosts", shared.Printable(n.Version), machine.Version())
	case n.Hello != nil && s.ranks == nil:
		if t.hello, s.quiet = n.Hello, 0; s.Route.Start == nil {
			t.Name = "" // it was only a guess
		}
	case n.Answer != nil:
		t.answer = n.Answer
	case n.Sensed != nil:
		s.hearSensors(t, n.Sensed)
	case n.Program != nil:
		s.hearOfProgram(t, *n.Program)
	case n.Failure != "":
		s.lose(t, complaint, "failed: %s", n.Failure)
	case n.Started != nil || n.Exited != nil:
		s.hearOfChild(*cmp.Or(n.Started, n.Exited))
	}
}

func (s *Session) seatVanished(t *seat) {
	switch {
	case s.Route.Start != nil:
		s.lose(t, complaint, "has left the run: its flopdeck process died")
	case s.program != nil:
		s.lose(t, vanished, "died: its connection has closed")
	case s.ranks != nil:
		s.rankVanished(&s.ranks[t.span.First])
	default:
		s.lose(t, vanished, "died while the ranks joined")
	}
}

func (s *Session) keeperEnded(t *seat, err error) {
	err = cmp.Or(err, errors.New("its flopdeck process ended"))
	switch {
	case s.Route.Start == nil:
		s.seatVanished(t)
	case t.hello == nil:
		s.lose(t, died, "did not join: %v", err)
	case s.ranks == nil:
		s.lose(t, died, "has left the run: %v", err)
	case t.span.Count > 0:
		s.fail(died, s.ranks[t.span.First].errorf("was lost with its host: %v", err))
	}
}

// checkSeats is the check of each tick until the ranks are started.
func (s *Session) checkSeats() {
	patience := cmp.Or(s.Route.Patience, DefaultPatience)
	for i := range s.seats {
		switch t := &s.seats[i]; {
		case t.hello == nil && s.quiet > int(patience/tick):
			s.lose(t, stall, "has not joined within %s; --join-timeout waits longer", patience)
		case t.hello == nil:
		case t.silence > mostSilence:
			s.lose(t, stall, "has been silent for %s while the others joined: it is frozen, or its link is cut", time.Duration(mostSilence)*tick)
		default:
			if t.silence++; t.silence%2 == 0 {
				s.owner.ProbeSeat(i)
			}
		}
	}
}
