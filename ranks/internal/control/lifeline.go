package control

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	pulseInterval = 2 * time.Second
	// mostPulseless is the seconds without a word after which the owner counts as gone. It is a little
	// longer than the owner waits for a rank, so that the owner is the one to name a fault.
	mostPulseless = 13
	// mostKnocks allows for the time that the owner's subscription takes to spread through a NATS cluster.
	mostKnocks = 30
	knockPause = 100 * time.Millisecond
)

// errDismissed is the cause of a lifeline's end when the owner hung up in good order.
var errDismissed = errors.New("the run is over")

// ErrNoRun means that NATS let a process in, but no owner listens there.
var ErrNoRun = errors.New("no run answers to this secret")

// lifeline is a rank's or a seat's connection to the owner. It carries no data, so heartbeats never queue behind any.
type lifeline struct {
	*wire
	address string
	// external means that the NATS server is not the owner's, so that the one may be lost without the other.
	external bool
	// Alive ends when the owner hangs up, dies or falls silent. Its cause says which.
	Alive context.Context
}

// attach returns once the owner has answered. It then calls take, which must not block, with each notice.
func (l *lifeline) attach(w *wire, kind string, number int, take func(notice)) error {
	l.wire, l.address = w, addressOf(kind, number)
	pieces, answered := make(chan *nats.Msg, 1024), make(chan struct{})
	_, ownErr := w.conn.ChanSubscribe(w.prefix+l.address, pieces)
	_, commonErr := w.conn.ChanSubscribe(w.prefix+kind, pieces)
	if err := errors.Join(ownErr, commonErr, l.tell(upward{Knock: l.address})); err != nil {
		w.conn.Close()
		return err
	}
	alive, end := context.WithCancelCause(context.Background())
	l.Alive = alive
	go func() {
		end(l.listen(pieces, answered, take))
		w.conn.Close()
	}()
	select {
	case <-answered:
		return nil
	case <-alive.Done():
		return context.Cause(alive)
	}
}

// Ending returns why Alive has ended, or nil if the owner hung up in good order.
func (l *lifeline) Ending() error {
	if err := context.Cause(l.Alive); !errors.Is(err, errDismissed) {
		return err
	}
	return nil
}

func (l *lifeline) loss() error {
	to := "the owner of the run"
	if l.external {
		to = "its server in the NATS cluster"
	}
	return errors.Join(fmt.Errorf("the connection to %s was lost", to), l.conn.LastError())
}

func (l *lifeline) tell(message upward) error { return l.send(toOwner, l.address, message) }

func (l *lifeline) listen(pieces chan *nats.Msg, answered chan struct{}, take func(notice)) error {
	// Counting ticks, not reading the clock, keeps a suspended job from giving up when it resumes.
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for silence, knocks, closed := 0, 0, l.closed; silence < mostPulseless; {
		var n notice
		select {
		case <-tick.C:
			silence++
		case <-closed:
			if len(pieces) == 0 { // or the owner's goodbye may be among them
				return l.loss()
			}
		case piece := <-pieces:
			switch {
			case bounced(piece) && answered == nil:
				return errors.New("the owner of the run has gone")
			case bounced(piece) && knocks == mostKnocks:
				return ErrNoRun
			case bounced(piece):
				knocks++
				time.Sleep(knockPause)
				_ = l.tell(upward{Knock: l.address}) // a failure shows as a closed connection
			case !l.receive(piece, &n):
			case n.Bye:
				return errDismissed
			default:
				if silence = 0; answered != nil {
					close(answered)
					answered = nil
				}
				take(n)
			}
		}
	}
	return fmt.Errorf("the owner of the run has been silent for %d s", mostPulseless)
}
