package predict

import (
	"math"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
)

// A stopwatch times work from one moment on all ranks until the last of them is done. A barrier
// would not do for the start: ranks leave it as far apart as a short collective lasts.
type stopwatch struct {
	world *comm.Comm
	// zero is when rank 0 made its stopwatch, on this rank's clock.
	zero time.Time
	// notice is how long all ranks may need to hear of a start.
	notice  time.Duration
	crowded bool
}

func (x *experiment) newStopwatch(e *bench.Env) stopwatch {
	world, now, m := e.World, clock.Now(), x.expected
	rounds := math.Log2(float64(m.Ranks)) + 2
	s := stopwatch{world: world, crowded: m.Sharing > 1, notice: time.Duration(1e9 * rounds * (m.Latency + 8/m.Bandwidth + 100e-6*m.Sharing))}
	zero := []int{int(now.UnixNano())}
	comm.Bcast(world, zero, 0)
	s.zero = now.Add(time.Duration(zero[0] - int(now.UnixNano())))
	for rank, host := range e.Machine.Hosts {
		if host != e.Machine.Hosts[0] && (world.Rank() == 0 || world.Rank() == rank) {
			s.align(rank)
		}
	}
	return s
}

// align sets the clock of a rank on another host by rank 0's, taking the quickest round trip to be as long each way.
func (s *stopwatch) align(rank int) {
	reading, quickest := []int{0}, time.Duration(math.MaxInt64)
	for range 4 {
		if s.world.Rank() == 0 {
			comm.Recv(s.world, reading, rank, 0)
			reading[0] = int(clock.Since(s.zero))
			comm.Send(s.world, reading, rank, 0)
			continue
		}
		asked := clock.Now()
		comm.Sendrecv(s.world, []int{0}, 0, reading, 0, 0)
		if trip := clock.Since(asked); trip < quickest {
			quickest, s.zero = trip, asked.Add(trip/2-time.Duration(reading[0]))
		}
	}
}

// time returns the seconds of the work, on every rank.
func (s *stopwatch) time(work func()) float64 {
	start := s.zero.Add(s.latest() + s.notice)
	if s.crowded {
		p2p.SleepUntil(start)
	}
	for clock.Until(start) > 0 { //nolint:revive // a rank with a core of its own spins, as waking takes longer than a message
	}
	work()
	own := clock.Since(start)
	return max(comm.AllreduceOne(s.world, own.Seconds(), comm.Max), 1e-9)
}

// latest returns the time at which the last rank made this call.
func (s *stopwatch) latest() time.Duration {
	return time.Duration(comm.AllreduceOne(s.world, int(clock.Since(s.zero)), comm.Max))
}
