package check

import (
	"bytes"
	"math"
	"math/rand/v2"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

const (
	// blockBytes is the longest message, and leastBurst the fewest bytes that are timed.
	blockBytes, leastBurst = 4 << 20, 16 << 10
	// bursts is how many are timed in each direction. Finding their size takes about as long as one more.
	bursts    = 3
	mostTrips = 50
)

// The tags: more of a burst follows; the burst ends and wants an answer; the sender has finished.
const (
	tagMore = iota
	tagAnswer
	tagDone
)

// wire tests links for a set time, so that it suits any speed.
type wire struct {
	*comm.Comm
	out, in []byte
	// burstTime is the seconds that a burst should take.
	burstTime float64
}

func newWire(c *comm.Comm, arena *mem.Arena, seconds float64) *wire {
	w := &wire{Comm: c, out: mem.Make[byte](arena, blockBytes), in: mem.Make[byte](arena, blockBytes), burstTime: seconds / (2 * (bursts + 1))}
	_, _ = rand.NewChaCha8([32]byte{}).Read(w.out) // the same on every host
	return w
}

// measure tests one direction and then the other. It returns what this end has learnt.
func (w *wire) measure(partner int) (r reading) {
	if w.Rank() < partner {
		r.rates[tripRate] = w.tripsPerSecond(partner)
		r.rates[outRate] = w.send(partner)
		r.wrong[backRate] = !w.receive(partner)
	} else {
		r.wrong[outRate] = !w.receive(partner)
		r.rates[backRate] = w.send(partner)
	}
	return r
}

// burst returns the seconds from sending so many bytes to the answer that all have come.
func (w *wire) burst(partner, size int) float64 {
	return bench.Timed(func() {
		for ; size > blockBytes; size -= blockBytes {
			comm.Send(w.Comm, w.out, partner, tagMore)
		}
		comm.Send(w.Comm, w.out[:size], partner, tagAnswer)
		comm.Recv(w.Comm, w.in[:0], partner, tagAnswer)
	})
}

func (w *wire) tripsPerSecond(partner int) float64 {
	shortest := w.burst(partner, 8) // opens the link
	for trip, spent := 0, 0.0; trip < mostTrips && (trip < bursts || spent < w.burstTime); trip++ {
		seconds := w.burst(partner, 8)
		shortest, spent = min(shortest, seconds), spent+seconds
	}
	return 1 / shortest
}

// send returns the MB/s of the best burst that was long enough.
func (w *wire) send(partner int) (best float64) {
	const mostGrowth = 8
	for size, timed := float64(leastBurst), 0; timed < bursts; {
		seconds := w.burst(partner, int(size))
		if seconds >= w.burstTime/2 {
			best, timed = max(best, size/seconds/1e6), timed+1
		}
		// A burst that was held up must not shrink the next to where latency counts.
		size = math.Floor(size * min(max(w.burstTime/seconds, 1), mostGrowth))
	}
	comm.Send(w.Comm, w.out[:0], partner, tagDone)
	return best
}

// receive answers bursts. It reports whether the last bytes to land in each place of its buffer are those that were sent.
func (w *wire) receive(partner int) bool {
	for longest := 0; ; {
		status := comm.Recv(w.Comm, w.in, partner, comm.Any)
		switch longest = max(longest, status.Count); status.Tag {
		case tagAnswer:
			comm.Send(w.Comm, w.out[:0], partner, tagAnswer)
		case tagDone:
			intact := bytes.Equal(w.in[:longest], w.out[:longest])
			clear(w.in[:longest])
			return intact
		}
	}
}
