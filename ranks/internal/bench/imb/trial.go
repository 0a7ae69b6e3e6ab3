package imb

import (
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/clock"
	"github.com/flopdeck/flopdeck/ranks/internal/coll"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared/replay"
)

// team is the ranks that work on one table, as one of them sees it.
type team struct {
	// active holds the ranks of all groups, and group those that exchange data with this one.
	active, group *comm.Comm
	// rank and size are those of group, whose rank 0 is rank first of active.
	rank, size, first int
}

// trial is one rank's part in measuring one size.
type trial struct {
	sweep
	team
	bytes   int
	out, in slots
	// starts holds the blocks of the calls that take counts, in elements.
	starts   []int
	requests []comm.Request
	ack      [1]byte
	// checking is set while repetitions are verified, and wrong once one has failed.
	checking, wrong bool
}

// newTrial allocates and writes the buffers of a size.
func newTrial(s sweep, crew team, bytes int, arena *mem.Arena) *trial {
	t := &trial{sweep: s, team: crew, bytes: bytes, starts: make([]int, crew.size+1), requests: make([]comm.Request, 2*s.messages())}
	t.out, t.in = s.buffers(crew.size, bytes, crew.rank == 0)
	t.out.memory, t.in.memory = mem.Make[byte](arena, t.out.bytes()), mem.Make[byte](arena, t.in.bytes())
	write, block := fill, bytes
	if s.sums {
		write, block = s.numbers.fill, bytes/s.numbers.width()
	}
	for i := range t.out.count {
		write(t.out.at(i), crew.first+crew.rank)
	}
	for rank := range t.starts {
		t.starts[rank] = rank * block
	}
	return t
}

func (t *trial) require(right bool) { t.wrong = t.wrong || !right }

// expect requires got to be a block of the send buffer of a rank of the group.
func (t *trial) expect(got []byte, source, block int) {
	t.require(isCopy(got, t.first+source, block*t.bytes))
}

// inspect verifies a repetition, and clears its buffer so that the next cannot pass on old data.
func (t *trial) inspect(i int) {
	if t.checking && t.verify != nil {
		t.verify(t, i)
		clear(t.in.at(i))
	}
}

// run makes n repetitions as a phase of the profile. It returns the seconds that count for one,
// and the seconds that one took with the barrier after it.
func (t *trial) run(phase string, n int) (counted, elapsed float64) {
	t.checking = t.check || phase == checkPhase
	t.active.Barrier()
	t.active.Barrier()
	t.group.Phase(phase)
	defer t.group.Phase("")
	start := clock.Now()
	if !t.timesEachCall() {
		for i := range n {
			t.repeat(t, i)
			t.inspect(i)
		}
		elapsed = perRepetition(clock.Since(start), n)
		return elapsed, elapsed
	}
	var total time.Duration
	for i := range n {
		replayed := i == 0 && phase == timedPhase && t.op == coll.Bcast
		if replayed {
			t.group.Mark(replay.BcastScene, t.rank, 1, t.size, t.bytes, t.root(i), t.first)
		}
		before := clock.Since(start)
		t.repeat(t, i)
		total += clock.Since(start) - before
		if replayed {
			t.group.Mark(replay.End)
		}
		t.inspect(i)
		if t.sync {
			t.group.Barrier()
		}
	}
	return perRepetition(total, n), perRepetition(clock.Since(start), n)
}

// perRepetition is never 0, even on a coarse clock, since rates divide by it.
func perRepetition(d time.Duration, n int) float64 { return max(d, 1).Seconds() / float64(n) }

// The phases of the profile.
const (
	checkPhase  = "check"
	warmUpPhase = "warmup"
	timedPhase  = "timed"
)

// measure verifies, warms up and times the size. The time cut allows at most so many repetitions as before.
func (t *trial) measure(before int) (repetitions int, seconds float64) {
	n, roots := t.repetitions(t.size, t.bytes), 1
	if t.rooted && t.rootShift {
		roots = min(n, t.size)
	}
	// This pass makes the calls of the timed one, and so grows exactly the scratch memory that those need.
	t.run(checkPhase, roots)
	if t.cutsByTime() {
		n = min(n, before)
		n = cut(n, t.seconds, t.slowest(cut(n, t.probe, t.slowest(1))))
	} else {
		t.run(warmUpPhase, n)
	}
	if t.warmUp && n > 1 {
		t.run(warmUpPhase, max(1, n/10))
	}
	seconds, _ = t.run(timedPhase, n)
	if t.halved {
		seconds /= 2
	}
	return n, seconds
}

// slowest tries n repetitions, and returns the most seconds that a rank took for one.
func (t *trial) slowest(n int) float64 {
	_, elapsed := t.run(warmUpPhase, n)
	return comm.AllreduceOne(t.active, elapsed, comm.Max)
}
