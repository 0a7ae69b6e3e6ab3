package control

import (
	"context"
	"fmt"

	"github.com/nats-io/nats.go"
)

// Member is a rank's end of the control plane. The rank exits when Alive ends.
type Member struct {
	Ticket
	lifeline
	// LastCall says that the owner is about to end the run early.
	LastCall  chan struct{}
	jobs      chan *Job
	exchanged chan [][]byte
}

// Join connects to the owner.
func Join(t Ticket) (*Member, error) {
	m := &Member{Ticket: t, LastCall: make(chan struct{}, 1), jobs: make(chan *Job, 1), exchanged: make(chan [][]byte, 1)}
	m.external = t.Access != nil
	conn, err := connect(t.URL, t.Secret, t.Access, patience, nats.Name(fmt.Sprint("flopdeck rank ", t.Rank)))
	if err == nil {
		err = m.attach(newWire(conn, t.Secret), toRanks, t.Rank, m.take)
	}
	if err != nil {
		return nil, fmt.Errorf("joining the run: %w", err)
	}
	return m, nil
}

func (m *Member) take(n notice) {
	switch {
	case n.Job != nil:
		offer(m.jobs, n.Job)
	case n.Exchanged != nil:
		offer(m.exchanged, n.Exchanged)
	case n.LastCall:
		offer(m.LastCall, struct{}{})
	}
}

func offer[T any](to chan T, value T) {
	select {
	case to <- value:
	default:
	}
}

func request[T any](m *Member, message upward, answers chan T) (answer T, err error) {
	if err := m.tell(message); err != nil {
		return answer, err
	}
	select {
	case answer = <-answers:
		return answer, nil
	case <-m.Alive.Done():
		return answer, context.Cause(m.Alive)
	}
}

// FetchJob tells the owner that the rank has joined, and returns what it is to do.
func (m *Member) FetchJob() (*Job, error) {
	return request(m, upward{Report: &Report{Rank: m.Rank, Joined: true}}, m.jobs)
}

// Exchange gives every rank's value to every rank. All must call it.
func (m *Member) Exchange(mine []byte) ([][]byte, error) {
	return request(m, upward{Offering: &offering{m.Rank, mine}}, m.exchanged)
}

// Report sends a report to the owner. Reports arrive in the order sent.
func (m *Member) Report(r Report) error {
	r.Rank = m.Rank
	return m.tell(upward{Report: &r})
}

// DataConnection opens a connection for the NATS transport, and returns it with the prefix of its subjects.
func (m *Member) DataConnection() (*nats.Conn, string, error) {
	conn, err := connect(m.URL, m.Secret, m.Access, patience)
	return conn, m.Secret.subject("data"), err
}
