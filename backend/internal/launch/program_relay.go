package launch

import (
	"context"
	"fmt"

	"github.com/flopdeck/flopdeck/ranks"
)

// relay moves a program's input and output in goroutines of its own, so that a slow reader never holds up the supervision.
type relay struct {
	*Program
	owner  *ranks.Owner
	pieces chan piece
	// broken is told if standard output cannot be written.
	broken chan error
	done   chan struct{}
}

// piece is some output of a rank, or its end.
type piece struct {
	programNews
	seat int
}

func (s *Session) startRelay() *relay {
	r := &relay{
		Program: s.Route.Program, owner: s.owner, pieces: make(chan piece, len(s.seats)*window+len(s.ranks)),
		broken: make(chan error, 1), done: make(chan struct{}),
	}
	go r.write(s.shortcut)
	return r
}

func (r *relay) write(shortcut <-chan programNews) {
	defer close(r.done)
	stdout, stderr := &lines{out: r.Stdout}, &lines{out: r.Stderr}
	add := func(n programNews) {
		stdout.add(n.Rank, n.Stdout)
		stderr.add(n.Rank, n.Stderr)
	}
	for more, told := true, false; more; {
		var p piece
		select {
		case n := <-shortcut:
			add(n)
		case p, more = <-r.pieces:
			switch {
			case !more:
				stdout.flush()
				stderr.flush()
			case p.Drained != nil:
				stdout.end(p.Rank)
				stderr.end(p.Rank)
			default:
				add(p.programNews)
				r.order(p.seat, programOrder{Written: true})
			}
		}
		if stdout.err != nil && !told {
			told = true
			r.broken <- fmt.Errorf("the program's output cannot be passed on: %w", stdout.err)
		}
	}
}

func (r *relay) order(seat int, o programOrder) {
	_ = r.owner.Order(seat, order{Program: &o}) // a failure closes Lost
}

// failure returns, once, why standard output could not be written.
func (r *relay) failure() error {
	select {
	case err := <-r.broken:
		return err
	default:
		return nil
	}
}

// feed sends a seat the next piece of standard input. An error ends the input.
func (r *relay) feed(seat int) {
	input := make([]byte, pieceSize)
	n, _ := r.Stdin.Read(input)
	r.order(seat, programOrder{Input: new(input[:n])})
}

// close waits until all output is written, or ctx ends.
func (r *relay) close(ctx context.Context) {
	close(r.pieces)
	select {
	case <-r.done:
	case <-ctx.Done():
	}
}
