package launch

import (
	"context"
	"errors"
	"time"
)

const (
	// tick paces the checks. Counting ticks, not reading the clock, keeps a suspended job from looking frozen when it resumes.
	tick = 250 * time.Millisecond
	// mostSilence is the ticks without a word after which a process counts as frozen or cut off.
	mostSilence = int(10 * time.Second / tick)
	// grace is how long a fault waits for its cause to show. A rank's death breaks its peers'
	// links, and Ctrl-C reaches the ranks as soon as it reaches us.
	grace = 200 * time.Millisecond
)

// weight orders faults by how well they explain the others.
type weight int

const (
	complaint weight = iota // a process reported an error
	stall                   // nothing moves
	vanished                // a connection has closed
	died                    // its parent saw a process end
)

type fault struct {
	weight weight
	error
}

// fail records why the run cannot go on, unless a reason of that weight is known.
func (s *Session) fail(w weight, err error) {
	if s.fault == nil && s.ranks != nil {
		s.probeAll()
	}
	if s.fault == nil || w > s.fault.weight {
		s.fault = &fault{w, err}
	}
}

// await watches the seats and the ranks until done holds, something fails or ctx ends.
func (s *Session) await(ctx context.Context, done func() bool) error {
	s.watch(ctx, func() bool { return s.fault != nil || done() })
	if s.fault != nil {
		brief, cancel := context.WithTimeout(ctx, grace)
		defer cancel()
		s.watch(brief, func() bool { return false })
	}
	switch {
	case ctx.Err() != nil && s.Route.Start == nil:
		return s.settle(ctx)
	case ctx.Err() != nil:
		return ctx.Err()
	case s.fault != nil:
		return s.fault.error
	}
	return nil
}

func (s *Session) watch(ctx context.Context, done func() bool) {
	for lost := s.owner.Lost; !done(); {
		select {
		case <-ctx.Done():
			return
		case <-lost:
			lost = nil
			s.fail(died, errors.New("the connection to NATS was lost"))
		case end := <-s.keeperEnds:
			s.keeperEnded(&s.seats[end.seat], end.err)
		case <-s.ticker.C:
			if s.quiet++; s.holds.Load() > 0 {
				s.quiet = 0
			}
			if s.ranks == nil {
				s.checkSeats()
			} else {
				s.checkRanks()
			}
		case report := <-s.owner.Reports:
			switch from := report.Seat; {
			case from == nil && report.Rank < len(s.ranks):
				s.hearRank(report)
			case from != nil && from.Number >= 0 && from.Number < len(s.seats):
				s.hearSeat(&s.seats[from.Number], from.Body, from.Gone)
			}
		}
	}
}
