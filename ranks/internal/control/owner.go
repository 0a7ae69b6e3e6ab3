package control

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
)

// Owner is the other end of the connections of ranks and seats.
type Owner struct {
	// Reports delivers what they send.
	Reports <-chan Report
	// Lost is closed when the owner's own connection is.
	Lost <-chan struct{}

	wire    *wire
	reports chan Report
	job     atomic.Pointer[Job]
	offered map[int][]byte // of the exchange that is under way
	closing chan struct{}
	close   sync.Once
}

// Listen becomes the owner of the run that a secret stands for. Access is nil for a server that admits the secret's own user.
func Listen(url string, secret Secret, access *Access) (*Owner, error) {
	conn, err := connect(url, secret, access, shortPatience)
	if err != nil {
		return nil, err
	}
	o := &Owner{wire: newWire(conn, secret), reports: make(chan Report), offered: map[int][]byte{}, closing: make(chan struct{})}
	o.Reports, o.Lost = o.reports, o.wire.closed
	subscription, err := conn.Subscribe(secret.subject("owner.>"), o.take)
	if err == nil {
		err = errors.Join(subscription.SetPendingLimits(-1, -1), o.announce(notice{}), conn.Flush(), conn.LastError()) // tries both permissions
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	go o.pulse()
	return o, nil
}

// Serve sets the job that ranks get when they join.
func (o *Owner) Serve(job Job) { o.job.Store(&job) }

func (o *Owner) pulse() {
	for tick := time.Tick(pulseInterval); ; {
		select {
		case <-tick:
			_ = o.announce(notice{}) // a failure closes Lost
		case <-o.Lost:
			return
		}
	}
}

func (o *Owner) announce(n notice) error {
	return errors.Join(o.wire.send(toRanks, "", n), o.wire.send(toSeats, "", n))
}

func addressOf(kind string, number int) string { return kind + "." + strconv.Itoa(number) }

// take handles what arrives. An answer that cannot be sent needs no handling: its rank has gone, or Lost is closed.
func (o *Owner) take(piece *nats.Msg) {
	var message upward
	job := o.job.Load()
	isRank := func(rank int) bool { return job != nil && rank >= 0 && rank < job.Spec.Ranks }
	if absent, is := strings.CutPrefix(piece.Subject, o.wire.prefix+absentee); is && bounced(piece) {
		message.Report = absence(absent)
	} else if !o.wire.receive(piece, &message) {
		return
	}
	switch report := message.Report; {
	case message.Knock != "":
		_ = o.wire.send(message.Knock, "", notice{})
	case message.Offering != nil && isRank(message.Offering.Rank):
		o.exchange(*message.Offering, job.Spec.Ranks)
	case report != nil && (report.Seat != nil || isRank(report.Rank)):
		if report.Joined {
			o.sendJob(*job, report.Rank)
		}
		select {
		case o.reports <- *report:
		case <-o.closing:
		}
	}
}

func absence(address string) *Report {
	kind, digits, _ := strings.Cut(address, ".")
	number, err := strconv.Atoi(digits)
	switch {
	case err != nil:
		return nil
	case kind == toSeats:
		return &Report{Seat: &SeatReport{Number: number, Gone: true}}
	}
	return &Report{Rank: number, Gone: true}
}

func (o *Owner) sendJob(job Job, rank int) {
	if rank != 0 {
		job.Nodes, job.Notes = nil, nil
	}
	_ = o.wire.send(addressOf(toRanks, rank), "", notice{Job: &job})
}

// exchange answers all ranks once the last has made its offering.
func (o *Owner) exchange(mine offering, size int) {
	if o.offered[mine.Rank] = mine.Value; len(o.offered) < size {
		return
	}
	values := make([][]byte, size)
	for rank, value := range o.offered {
		values[rank] = value
	}
	clear(o.offered)
	_ = o.wire.send(toRanks, "", notice{Exchanged: values})
}

// Order sends a message to a seat.
func (o *Owner) Order(seat int, message any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return o.wire.send(addressOf(toSeats, seat), "", notice{Order: body})
}

// ProbeRank has NATS report the rank as gone if its connection has closed. That tells a dead rank
// from a frozen one, wherever it runs and whoever started it.
func (o *Owner) ProbeRank(rank int) { o.probe(addressOf(toRanks, rank)) }

// ProbeSeat is [Owner.ProbeRank] for a seat. One that is alive answers.
func (o *Owner) ProbeSeat(seat int) { o.probe(addressOf(toSeats, seat)) }

func (o *Owner) probe(address string) {
	_ = o.wire.send(address, absentee+address, notice{Probe: true}) // a failure closes Lost
}

// LastCall asks every rank to send what it has recorded so far.
func (o *Owner) LastCall() error { return o.wire.send(toRanks, "", notice{LastCall: true}) }

// Close dismisses all ranks and seats, and stops serving.
func (o *Owner) Close() {
	o.close.Do(func() {
		close(o.closing)
		if o.announce(notice{Bye: true}) == nil {
			_ = o.wire.conn.FlushTimeout(time.Second) // whoever misses it notices the silence
		}
		o.wire.conn.Close()
	})
}
