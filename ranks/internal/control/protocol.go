// Package control is the control plane: over NATS, ranks fetch their job, find one another, and
// report to the process that owns the run. So do seats: the processes that start ranks, or become one.
package control

import (
	"encoding/json"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/host"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/ranks/internal/tracer"
	"github.com/flopdeck/flopdeck/shared"
)

// Job is what the ranks are to do, and where.
type Job struct {
	Spec shared.Spec `json:"spec"`
	// Layout places the ranks. Without one, all are on a host with the capacity of Host.
	Layout *host.Layout  `json:"layout,omitempty"`
	Host   host.Capacity `json:"host"`
	// Addresses holds the IP address at which the others reach each host.
	Addresses []string `json:"addresses,omitempty"`
	// Nodes describes the hosts. Only rank 0 is sent it.
	Nodes []shared.Node `json:"nodes,omitempty"`
	// Notes are added to those of the plan.
	Notes []string `json:"notes,omitempty"`
	// Watched means that a browser on this host may be showing the run.
	Watched bool `json:"watched"`
}

// Report is one message to the owner. One of the fields after Rank is set.
type Report struct {
	Rank int `json:"rank"`
	// Joined is a rank's first word.
	Joined bool `json:"joined,omitempty"`
	// Event comes from rank 0 only, unless it is a profile.
	Event     *shared.Event `json:"event,omitempty"`
	Heartbeat *Heartbeat    `json:"heartbeat,omitempty"`
	Trace     *tracer.Chunk `json:"trace,omitempty"`
	Failure   string        `json:"failure,omitempty"`
	// Done means that the rank has run every step, and waits for the owner to hang up.
	Done bool `json:"done,omitempty"`
	// Flushed answers the owner's last call: the rank has sent all that it had recorded.
	Flushed bool `json:"flushed,omitempty"`
	// Gone answers a probe in the rank's place: its connection has closed.
	Gone bool `json:"-"`
	// Seat is set on a message that comes from a seat, and not from a rank.
	Seat *SeatReport `json:"seat,omitempty"`
}

// SeatReport is a message from a seat. Without a body it answers a probe.
type SeatReport struct {
	Number int             `json:"number"`
	Body   json.RawMessage `json:"body,omitempty"`
	// Gone answers a probe in the seat's place: its connection has closed.
	Gone bool `json:"-"`
}

// HeartbeatInterval is the time between a rank's heartbeats.
const HeartbeatInterval = 500 * time.Millisecond

// Heartbeat says that a rank is alive, and what it is doing.
type Heartbeat struct {
	Section string `json:"section"`
	// Done is the finished share of the section, or 0 if the rank does not know.
	Done float64 `json:"done"`
	// Calls counts the rank's communicator calls, and Call describes the latest.
	Calls uint32 `json:"calls"`
	Call  string `json:"call"`
	// Asleep is how long the rank has waited for a message, with no frame coming or going.
	Asleep time.Duration `json:"asleep,omitempty"`
	// Stall comes once in a long sleep, since it grows with the number of ranks.
	Stall *p2p.Stall `json:"stall,omitempty"`
}

// upward is a message to the owner. One field is set.
type upward struct {
	Report *Report `json:"report,omitempty"`
	// Knock names a subject that wants a pulse, as proof that the owner hears it.
	Knock    string    `json:"knock,omitempty"`
	Offering *offering `json:"offering,omitempty"`
}

// offering is one rank's part of an exchange.
type offering struct {
	Rank  int    `json:"rank"`
	Value []byte `json:"value"`
}

// notice is a message from the owner. An empty one is a pulse, which says only that the owner is alive.
type notice struct {
	Job       *Job            `json:"job,omitempty"`
	Exchanged [][]byte        `json:"exchanged,omitempty"`
	LastCall  bool            `json:"lastCall,omitempty"`
	Probe     bool            `json:"probe,omitempty"`
	Order     json.RawMessage `json:"order,omitempty"`
	Bye       bool            `json:"bye,omitempty"`
}

// The subjects, below the run's own prefix. A rank or a seat also listens on its kind with its number.
const (
	toOwner = "owner.in"
	// absentee leads the subject at which NATS tells the owner that nobody listens on another.
	absentee = "owner.absent."
	toRanks  = "rank"
	toSeats  = "seat"
)
