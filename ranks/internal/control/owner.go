package control

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"
)

// Owner is the other end of the ranks' connections.
type Owner struct {
	// Reports delivers what the ranks send.
	Reports <-chan Report
	conn    *nats.Conn
	secret  Secret
	closed  chan struct{}
}

// Host starts to serve a job to the ranks that know the secret.
func Host(url string, secret Secret, job Job) (*Owner, error) {
	jobBody, err := json.Marshal(job)
	if err != nil {
		return nil, err
	}
	conn, err := secret.connect(url)
	if err != nil {
		return nil, err
	}
	reports := make(chan Report)
	o := &Owner{Reports: reports, conn: conn, secret: secret, closed: make(chan struct{})}
	_, jobErr := conn.Subscribe(secret.subject("job"), func(m *nats.Msg) { _ = m.Respond(jobBody) })
	_, exchangeErr := conn.Subscribe(secret.subject("exchange"), exchanger(job.Spec.Ranks))
	_, reportErr := conn.Subscribe(secret.subject("report"), func(m *nats.Msg) {
		var r Report
		if err := json.Unmarshal(m.Data, &r); err != nil || r.Rank < 0 || r.Rank >= job.Spec.Ranks {
			r = Report{Failure: fmt.Sprintf("a rank sent an unreadable report (%v)", err)}
		}
		select {
		case reports <- r:
		case <-o.closed:
		}
	})
	if err := errors.Join(jobErr, exchangeErr, reportErr, conn.Flush()); err != nil {
		o.Close()
		return nil, err
	}
	return o, nil
}

// exchanger answers the offerings of all ranks once the last has come.
func exchanger(size int) nats.MsgHandler {
	values, waiting := make([][]byte, size), []*nats.Msg{}
	return func(m *nats.Msg) {
		var o offering
		if json.Unmarshal(m.Data, &o) != nil || o.Rank < 0 || o.Rank >= size {
			return
		}
		if values[o.Rank], waiting = o.Value, append(waiting, m); len(waiting) < size {
			return
		}
		body, _ := json.Marshal(values)
		for _, request := range waiting {
			_ = request.Respond(body) // a rank that has gone is noticed by its exit
		}
		waiting = waiting[:0]
	}
}

// LastCall asks every rank to send what it has recorded so far.
func (o *Owner) LastCall() error { return o.conn.Publish(o.secret.subject("last-call"), nil) }

// Close stops serving.
func (o *Owner) Close() {
	close(o.closed)
	o.conn.Close()
}
