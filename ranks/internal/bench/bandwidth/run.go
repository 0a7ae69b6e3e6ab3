package bandwidth

import (
	"bytes"
	"fmt"
	"math"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared"
)

const filler = 'x'

// outcome is what a rank reports of one size: the best, average and worst MB/s, and 1 if a byte was wrong.
type outcome [4]float64

func (o outcome) verdict() shared.Verdict { return bench.Verdict(o[3] == 0) }

// member is one rank of a pair.
type member struct {
	*comm.Comm
	partner int
	// message is sent and received in turn, as in the original. The check has its own buffer.
	message, probe []byte
}

func (t test) run(e *bench.Env) {
	m := member{message: mem.Make[byte](e.Arena, t.largest()), probe: mem.Make[byte](e.Arena, t.largest())}
	fill(m.message)
	pairs, rows := t.ranks/2, t.sizes()*len(t.transports)
	overall, perPair, done := e.Record("overall", rows), e.Record("pairs", rows*pairs), 0
	for i, world := range e.Worlds() {
		if m.Comm = world.First(t.ranks); m.Comm == nil {
			continue
		}
		m.partner = (m.Rank() + pairs) % t.ranks
		m.Split(m.Rank()%pairs, 0).Connect()
		m.Barrier() // all pairs begin together, as the original's do when it starts
		transport, peak := shared.Text(t.transports[i]), 0.0
		for size := t.start; size <= t.end; size += t.step {
			mine, all := m.measure(size, t.trips), make([]float64, len(outcome{})*t.ranks)
			comm.Gather(m.Comm, mine[:], all, 0)
			var mean outcome
			for pair := range pairs {
				o := outcome(all[pair*len(mine):])
				o[3] += outcome(all[(pair+pairs)*len(mine):])[3]
				perPair.Add(o.verdict(), transport, shared.Int(size), shared.Text(fmt.Sprintf("%d - %d", pair, pair+pairs)),
					shared.Real(o[0]), shared.Real(o[1]), shared.Real(o[2]))
				for k := range mean {
					mean[k] += o[k] / float64(pairs)
				}
			}
			overall.Add(mean.verdict(), transport, shared.Int(size), shared.Real(mean[0]), shared.Real(mean[1]), shared.Real(mean[2]))
			e.Judge(mean.verdict())
			peak, done = max(peak, mean[1]), done+1
			e.Live.Advance(float64(done) / float64(rows))
		}
		e.SetReal(scoreKey(t.transports[i]), peak)
	}
}

// measure has no warm-up and no barrier, as in the original. The lower rank keeps the time.
func (m member) measure(size, trips int) outcome {
	message, o := m.message[:size], outcome{2: math.Inf(1)}
	m.Phase("timed")
	for range trips {
		start := clock.Now()
		m.roundTrip(message, message)
		rate := 2 * float64(size) / clock.Since(start).Seconds() / 1e6
		o[0], o[1], o[2] = max(o[0], rate), o[1]+rate/float64(trips), min(o[2], rate)
	}
	m.Phase("check")
	if !m.check(message) {
		o[3] = 1
	}
	m.Phase("")
	return o
}

func (m member) roundTrip(out, in []byte) {
	if m.Rank() < m.partner {
		comm.Send(m.Comm, out, m.partner, 0)
		comm.Recv(m.Comm, in, m.partner, 0)
	} else {
		comm.Recv(m.Comm, in, m.partner, 0)
		comm.Send(m.Comm, in, m.partner, 0)
	}
}

// check looks at what the timed trips left. A buffer of one letter would also be right if nothing
// had moved, so a pattern then makes one more trip, into a cleared buffer. The partner does no work
// after that, so it is ready when the clock starts again.
func (m member) check(message []byte) bool {
	intact, probe := bytes.Count(message, []byte{filler}) == len(message), m.probe[:len(message)]
	clear(probe)
	if m.Rank() > m.partner {
		m.roundTrip(nil, probe)
		return intact
	}
	for i := range message {
		message[i] = byte(1 + (i+len(message)+m.Rank())%251)
	}
	m.roundTrip(message, probe)
	intact = intact && bytes.Equal(probe, message)
	fill(message)
	return intact
}

func fill(message []byte) {
	for i := range message {
		message[i] = filler
	}
}
