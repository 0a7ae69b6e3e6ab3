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

func startRelay(p *Program, owner *ranks.Owner, seats, size int) *relay {
	r := &relay{Program: p, owner: owner, pieces: make(chan piece, seats*window+size), broken: make(chan error, 1), done: make(chan struct{})}
	go r.write()
	return r
}

func (r *relay) write() {
	defer close(r.done)
	stdout, stderr, told := &lines{out: r.Stdout}, &lines{out: r.Stderr}, false
	check := func() {
		if stdout.err != nil && !told {
			told = true
			r.broken <- fmt.Errorf("the program's output cannot be passed on: %w", stdout.err)
		}
	}
	for p := range r.pieces {
		if p.Drained != nil {
			stdout.end(p.Rank)
			stderr.end(p.Rank)
		} else {
			stdout.add(p.Rank, p.Stdout)
			stderr.add(p.Rank, p.Stderr)
			r.order(p.seat, programOrder{Written: true})
		}
		check()
	}
	stdout.flush()
	stderr.flush()
	check()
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
