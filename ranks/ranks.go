// Package ranks is what runs inside a rank process: the communicator, the kernels and the benchmarks.
// This facade gives the backend what it needs to plan a run, start ranks and listen to them.
package ranks

import (
	"context"

	"github.com/flopdeck/flopdeck/ranks/internal/benchrank"
	"github.com/flopdeck/flopdeck/ranks/internal/control"
	"github.com/flopdeck/flopdeck/ranks/internal/tracer"
)

type (
	// Job is what the ranks are to do, and where.
	Job = control.Job
	// Secret admits a process to one run.
	Secret = control.Secret
	// Access is how to log in to a NATS cluster that flopdeck did not start.
	Access = control.Access
	// Ticket is all that a process needs to become a rank.
	Ticket = control.Ticket
	// Seat is the connection to the owner of a process that starts ranks on its host, or becomes one.
	Seat = control.Seat
	// Owner is the other end of the connections of ranks and seats.
	Owner = control.Owner
	// Report is one message to the owner.
	Report = control.Report
	// TraceCollector puts together the trace from the chunks in the ranks' reports.
	TraceCollector = tracer.Collector
)

// ErrNoRun means that NATS let a process in, but no owner listens there.
var ErrNoRun = control.ErrNoRun

// Main works as the rank that the environment describes, until the owner of the run hangs up.
// The process must exit when it returns.
func Main() error {
	ticket, err := control.TicketFromEnvironment()
	if err != nil {
		return err
	}
	return Work(ticket)
}

// Work is [Main] for a process that has its ticket in hand.
func Work(ticket Ticket) error { return benchrank.Run(ticket) }

// Listen becomes the owner of a run, through the NATS server at url. Access is nil for a server
// that admits the secret's own user.
func Listen(url string, secret Secret, access *Access) (*Owner, error) {
	return control.Listen(url, secret, access)
}

// Host serves a job, through the NATS server at url, to the ranks that know the secret.
func Host(url string, secret Secret, job Job) (*Owner, error) {
	owner, err := Listen(url, secret, nil)
	if err == nil {
		owner.Serve(job)
	}
	return owner, err
}

// Attend takes a seat in a run, through the first of several NATS URLs that lets it in.
func Attend(ctx context.Context, seat int, urls []string, secret Secret, access *Access) (*Seat, error) {
	return control.Attend(ctx, seat, urls, secret, access)
}
