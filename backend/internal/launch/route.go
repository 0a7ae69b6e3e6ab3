// Package launch gathers the hosts of a run, starts its ranks there, and supervises them to the end.
//
// Every route works alike. The owner of the run opens a [Session], and processes take seats in it: a
// keeper on each host, which starts ranks as its children, or else each process of srun or mpirun,
// which becomes a rank itself.
//
// The owner's side is session.go and then, in the order of a run, gather.go, arrange.go and supervise.go, around the one
// loop of watch.go. A seat's side is attend.go and process.go, and messages.go holds what the two say to each other.
// The files named program, with lines.go and groups.go, serve flopdeck exec, and examine.go serves flopdeck doctor.
package launch

import (
	"context"
	"time"

	"github.com/flopdeck/flopdeck/ranks"
)

// Route says which seats a run has, and how they come to be taken.
type Route struct {
	// Name is stored with the result.
	Name  string
	Seats []Seat
	// Start runs the keeper of the invitation's seat, and returns when that has ended. It must end it when ctx ends.
	// While it prepares the host, it may stop the clock of Patience by calling hold.
	//
	// Start is nil where a launcher has started the seats. Each of those is one rank.
	Start func(ctx context.Context, invitation Invitation, hold func() (release func())) error
	// Patience is how long to wait for the next seat to be taken. Zero stands for the default.
	Patience time.Duration
	// Reserved means that the hosts are the run's already, so it does not wait in their queues.
	Reserved bool
	Bus      Bus
	// Seated, if set, is called when every seat is taken.
	Seated func()
	// Program, if set, is what the ranks run.
	Program *Program
}

// Seat is one process that a route provides.
type Seat struct {
	// Name is what the user calls its host. If it is empty, the host says.
	Name string
	// Slots is the number of ranks that the user gave it, or 0 for as many as fill it.
	Slots int
}

// Bus says where the NATS server of a run is. The zero Bus is an embedded one on a free port.
type Bus struct {
	// URL and Access are those of an existing cluster.
	URL    string
	Access ranks.Access
	// Address is the name and port at which seats reach an embedded server. Either may be left out.
	Address string
	// Secret is made up if it is empty.
	Secret ranks.Secret
}

// LocalRoute is the name of the route on which all ranks are children of this process.
const LocalRoute = "local"

// Local returns that route. The caller must hold this host's place in the queue.
func Local() Route {
	start := func(ctx context.Context, invitation Invitation, _ func() func()) error { return Keep(ctx, invitation) }
	return Route{Name: LocalRoute, Seats: []Seat{{}}, Start: start, Reserved: true}
}
