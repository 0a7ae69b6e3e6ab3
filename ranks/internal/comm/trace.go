package comm

import (
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/coll"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/tracer"
)

// StartTrace compares the rank's clock with that of rank 0, and then records all that the rank does.
// Every rank of the world must call it, while no message is under way.
func (c *Comm) StartTrace(r *tracer.Recorder) {
	for call := range callNames {
		c.monitor.traceNames[call] = r.Name(Call(call).String())
	}
	c.compareClocks(r)
	c.group.Run(coll.Barrier, 0, coll.Call{})
	r.Start()
	c.monitor.traceInto(r)
}

// FinishTrace stops recording and compares the clocks again, for their drift. Every rank of the world must call it.
// A trace is whole without it, but for that correction.
func (c *Comm) FinishTrace() {
	if r := c.monitor.trace; r != nil {
		c.monitor.traceInto(nil)
		r.Stop()
		c.compareClocks(r)
	}
}

func (m *Monitor) traceInto(r *tracer.Recorder) {
	m.trace, m.recording = r, r != nil || m.profile != nil
	for _, engine := range m.engines {
		engine.Trace = r
	}
}

// Mark names this instant in a trace, with up to 8 numbers. It does not allocate.
func (c *Comm) Mark(name string, values ...int) {
	if c.monitor.trace != nil {
		c.monitor.trace.Mark(name, values)
	}
}

// compareClocks has each rank in turn ask rank 0 for the time, and keep the answer that came soonest.
// On a busy host an answer takes milliseconds, so the ranks beside rank 0 also go by their common wall clock.
func (c *Comm) compareClocks(r *tracer.Recorder) {
	const (
		tag                            = 1 // collectives use 0
		fewestQuestions, mostQuestions = 3, 50
		longestAsking                  = 2 * time.Millisecond
		enough                         = -1
	)
	words := make([]time.Duration, 2)
	tell := func(rank int, values ...time.Duration) {
		c.engine.Finish(c.engine.Isend(mem.Bytes(words[:copy(words, values)]), c.members[rank], tag, c.context+1))
	}
	hear := func(rank int) time.Duration {
		c.engine.Finish(c.engine.Irecv(mem.Bytes(words), c.members[rank], tag, c.context+1))
		return words[0]
	}
	if c.rank == 0 {
		for rank := 1; rank < c.Size(); rank++ {
			wall := r.AgainstWall()
			for tell(rank, wall.Ahead, wall.Uncertainty); hear(rank) != enough; {
				tell(rank, r.Now())
			}
		}
		return
	}
	hear(0)
	rootWall, wall := tracer.Offset{Ahead: words[0], Uncertainty: words[1]}, r.AgainstWall()
	var best tracer.Offset
	for i, start := 0, r.Now(); i < fewestQuestions || i < mostQuestions && r.Now()-start < longestAsking; i++ {
		asked := r.Now()
		tell(0, 0)
		if offset := tracer.RoundTrip(asked, hear(0), r.Now()); i == 0 || offset.Uncertainty < best.Uncertainty {
			best = offset
		}
	}
	tell(0, enough)
	if hosts := c.Traits().Hosts; hosts == nil || hosts[c.members[c.rank]] == hosts[c.members[0]] {
		best = best.Sharpened(wall, rootWall)
	}
	r.Compared(best)
}
