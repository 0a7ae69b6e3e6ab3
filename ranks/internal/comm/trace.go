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
	m.trace = r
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
func (c *Comm) compareClocks(r *tracer.Recorder) {
	const (
		tag                         = 1 // collectives use 0
		fewestQuestions, mostAsking = 3, 2 * time.Millisecond
		mostQuestions               = 50
		enough                      = -1
	)
	word := []int64{0}
	tell := func(rank int, value time.Duration) {
		word[0] = int64(value)
		c.engine.Finish(c.engine.Isend(mem.Bytes(word), c.members[rank], tag, c.context+1))
	}
	hear := func(rank int) time.Duration {
		c.engine.Finish(c.engine.Irecv(mem.Bytes(word), c.members[rank], tag, c.context+1))
		return time.Duration(word[0])
	}
	if c.rank == 0 {
		for rank := 1; rank < c.Size(); rank++ {
			for tell(rank, 0); hear(rank) != enough; {
				tell(rank, r.Now())
			}
		}
		return
	}
	hear(0)
	var best tracer.Offset
	for i, start := 0, r.Now(); i < fewestQuestions || i < mostQuestions && r.Now()-start < mostAsking; i++ {
		asked := r.Now()
		tell(0, 0)
		if offset := tracer.RoundTrip(asked, hear(0), r.Now()); i == 0 || offset.Uncertainty < best.Uncertainty {
			best = offset
		}
	}
	tell(0, enough)
	r.Compared(best)
}
