package control

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
)

// Seat is the connection to the owner of a process that starts ranks on its host, or becomes one.
// What the two say to each other is their own affair.
type Seat struct {
	lifeline
	// Orders delivers what the owner tells this seat.
	Orders chan json.RawMessage
	number int
	url    string
	access *Access
}

// Attend takes a seat in a run, through the first of several NATS URLs that lets it in.
func Attend(ctx context.Context, number int, urls []string, secret Secret, access *Access) (*Seat, error) {
	s := &Seat{Orders: make(chan json.RawMessage, 64), number: number, access: access}
	s.external = access != nil
	conn, err := s.dial(ctx, urls, secret)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, conn.Close)()
	return s, s.attach(newWire(conn, secret), toSeats, number, func(n notice) {
		switch {
		case n.Order != nil:
			offer(s.Orders, n.Order)
		case n.Probe:
			_ = s.tell(upward{Report: &Report{Seat: &SeatReport{Number: number}}}) // a failure ends Alive
		}
	})
}

// dial gives each URL a head start over the next, so that one that drops packets costs little.
func (s *Seat) dial(ctx context.Context, urls []string, secret Secret) (*nats.Conn, error) {
	const headStart = 300 * time.Millisecond
	type attempt struct {
		url  string
		conn *nats.Conn
		err  error
	}
	attempts, over := make(chan attempt), make(chan struct{})
	defer close(over)
	var failures []error
	for next := 0; len(failures) < len(urls); {
		var impatient <-chan time.Time
		if next < len(urls) {
			go func(url string) {
				conn, err := connect(url, secret, s.access, shortPatience)
				select {
				case attempts <- attempt{url, conn, err}:
				case <-over:
					conn.Close()
				}
			}(urls[next])
			next, impatient = next+1, time.After(headStart)
		}
		select {
		case <-impatient:
		case <-ctx.Done():
			return nil, ctx.Err()
		case a := <-attempts:
			if a.err == nil {
				s.url = a.url
				return a.conn, nil
			}
			if s.access == nil { // any other URL may hold a password
				a.err = fmt.Errorf("%s: %w", a.url, a.err)
			}
			failures = append(failures, a.err)
		}
	}
	return nil, fmt.Errorf("the NATS server of the run cannot be reached: %w", cmp.Or(errors.Join(failures...), errors.New("its host has no network address")))
}

// Ends returns the addresses, with their ports, of this end of the connection and of the server's.
func (s *Seat) Ends() (local, remote string) { return s.conn.LocalAddr(), s.conn.ConnectedAddr() }

// Tell sends a message to the owner.
func (s *Seat) Tell(message any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return s.tell(upward{Report: &Report{Seat: &SeatReport{Number: s.number, Body: body}}})
}

// Ticket returns that of a rank on this host.
func (s *Seat) Ticket(rank, size int) Ticket {
	return Ticket{Rank: rank, Size: size, URL: s.url, Secret: s.secret, Access: s.access}
}

// Close leaves the run.
func (s *Seat) Close() { s.conn.Close() }
