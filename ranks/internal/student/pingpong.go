package student

import (
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/ranks/internal/transport"
	"github.com/flopdeck/flopdeck/shared/room"
)

const (
	pingTag = iota
	stopTag
)

// The round trips after which a fast network has been measured well, and within the server's rates.
const (
	enoughShort = 400
	enoughLong  = 50
)

// pingPong has each rank time its way to the next. Ranks take two turns, or three if their number is odd,
// so that none is in two pairs at once.
func (r *rank) pingPong() {
	size := r.world.Size()
	turnOf := func(rank int) int {
		if size%2 == 1 && rank == size-1 {
			return 2
		}
		return rank % 2
	}
	next, previous := (r.Rank+1)%size, (r.Rank+size-1)%size
	r.timeTrips(func(message []byte, enough int) (timing room.Timing) {
		for turn := range 2 + size%2 {
			switch r.world.Barrier(); turn {
			case turnOf(r.Rank):
				timing = ping(r.world, message, next, enough)
			case turnOf(previous):
				for comm.Recv(r.world, message, previous, p2p.Any).Tag != stopTag {
					comm.Send(r.world, message, previous, pingTag)
				}
			}
		}
		return timing
	})
}

func (r *rank) timeTrips(measure func(message []byte, enough int) room.Timing) {
	short := measure(make([]byte, room.ShortMessage), enoughShort)
	r.report(room.Report{Short: &short})
	long := measure(make([]byte, room.LongMessage), enoughLong)
	r.report(room.Report{Long: &long})
}

func ping(c *comm.Comm, message []byte, peer, enough int) room.Timing {
	roundTrip := func() {
		comm.Send(c, message, peer, pingTag)
		comm.Recv(c, message, peer, pingTag)
	}
	roundTrip() // the peer may still have been in the barrier
	timing := repeat(enough, roundTrip)
	comm.Send(c, message[:0], peer, stopTag)
	timing.Count *= 2
	return timing
}

// pingSelf is for a student who is alone. To the server and back is as far as from one device to another.
func (r *rank) pingSelf(link transport.Transport) {
	c := comm.World(p2p.New(mirror{link}, 0, 2, p2p.Options{}), &comm.Monitor{})
	r.timeTrips(func(message []byte, enough int) room.Timing {
		echo := make([]byte, len(message))
		trip := func() { comm.Sendrecv(c, message, 1, echo, 1, pingTag) }
		trip()
		return repeat(2*enough, trip)
	})
}

// mirror shows rank 0 to itself as rank 1, since the engine would keep its messages to itself off the network.
type mirror struct{ transport.Transport }

func (m mirror) Open(int) (transport.Link, error) { return m.Transport.Open(0) }

func (m mirror) Poll(sink transport.Sink) (bool, error) { return m.Transport.Poll(reflection{sink}) }

type reflection struct{ transport.Sink }

func (r reflection) Deliver(_ int, h transport.Header, payload []byte) { r.Sink.Deliver(1, h, payload) }
