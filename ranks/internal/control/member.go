package control

import (
	"encoding/json"
	"fmt"

	"github.com/nats-io/nats.go"
)

// Member is a rank's connection to the owner. It carries no data, so heartbeats never queue behind any.
type Member struct {
	Ticket
	Job Job
	// Gone is closed when the connection is, which is the rank's signal to exit.
	Gone chan struct{}
	// LastCall says that the owner is about to end the run early.
	LastCall chan *nats.Msg
	conn     *nats.Conn
}

// Join connects to the owner and fetches the job.
func Join(t Ticket) (*Member, error) {
	m := &Member{Ticket: t, Gone: make(chan struct{}), LastCall: make(chan *nats.Msg, 1)}
	var err error
	if m.conn, err = t.Secret.connect(t.URL, nats.ClosedHandler(func(*nats.Conn) { close(m.Gone) })); err != nil {
		return nil, fmt.Errorf("joining the run: %w", err)
	}
	if _, err := m.conn.ChanSubscribe(t.Secret.subject("last-call"), m.LastCall); err != nil {
		return nil, err
	}
	return m, m.request("job", nil, &m.Job)
}

func (m *Member) request(subject string, question, answer any) error {
	body, err := json.Marshal(question)
	if err != nil {
		return err
	}
	reply, err := m.conn.Request(m.Secret.subject(subject), body, patience)
	if err != nil {
		return fmt.Errorf("waiting for the %s: %w", subject, err)
	}
	return json.Unmarshal(reply.Data, answer)
}

// Exchange gives every rank's value to every rank. All must call it.
func (m *Member) Exchange(mine []byte) (all [][]byte, err error) {
	err = m.request("exchange", offering{m.Rank, mine}, &all)
	return all, err
}

// Report sends a report to the owner. Reports arrive in the order sent.
func (m *Member) Report(r Report) error {
	r.Rank = m.Rank
	body, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return m.conn.Publish(m.Secret.subject("report"), body)
}

// DataConnection opens a connection for the NATS transport, and returns it with the prefix of its subjects.
func (m *Member) DataConnection() (*nats.Conn, string, error) {
	conn, err := m.Secret.connect(m.URL)
	return conn, m.Secret.subject("data"), err
}
