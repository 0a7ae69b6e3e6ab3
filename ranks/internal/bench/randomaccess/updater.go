package randomaccess

import (
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

const (
	// lookAhead is the rule: a rank may hold this many updates that it has drawn and not yet applied or sent.
	lookAhead = 1024
	// leastBatch is the room that sending must make before more updates are drawn.
	leastBatch = 256
)

const (
	updatesTag = iota
	finishedTag
)

// updater is one rank's part in the global test.
type updater struct {
	slicing
	env       *bench.Env
	generator Generator
	table     []uint64
	start     int // the word of the whole table at which ours begins

	buckets []uint64 // lookAhead places for each rank
	counts  []int
	waiting int // the sum of counts

	inbox     []uint64
	requests  [2]comm.Request // the receive, and the send
	finishing int             // peers that may still send
}

func newUpdater(e *bench.Env, g Generator, words int) *updater {
	rank, size := e.World.Rank(), e.World.Size()
	u := &updater{slicing: newSlicing(g, words, size), env: e, generator: g, counts: make([]int, size)}
	u.start = u.first(rank)
	u.table = mem.Make[uint64](e.Arena, u.first(rank+1)-u.start)
	u.buckets, u.inbox = mem.Make[uint64](e.Arena, size*lookAhead), mem.Make[uint64](e.Arena, lookAhead)
	return u
}

// seed returns the value before this rank's first update.
func (u *updater) seed() uint64 { return u.generator.at(updatesPerWord * u.start) }

// run makes this rank's first so many updates, and applies those of the others until all have finished.
func (u *updater) run(updates int) {
	world, v := u.env.World, u.seed()
	u.finishing = world.Size() - 1
	u.listen()
	for updates > 0 {
		batch := min(updates, lookAhead-u.waiting)
		v, updates = u.draw(v, batch), updates-batch
		u.apply(u.take(world.Rank()))
		for u.waiting > lookAhead-leastBatch || u.waiting > 0 && (updates == 0 || world.Size() == 2) {
			fullest := slices.Index(u.counts, slices.Max(u.counts))
			u.send(u.take(fullest), fullest, updatesTag)
		}
		for u.requests[0].Active() {
			status, arrived := u.requests[0].Test()
			if !arrived {
				break
			}
			u.serve(status)
		}
	}
	for step := 1; step < world.Size(); step++ {
		u.send(nil, (world.Rank()+step)%world.Size(), finishedTag)
	}
	for u.requests[0].Active() {
		u.serve(u.requests[0].Wait())
	}
}

// draw sorts the count values after v into the buckets of their owners, and returns the last.
func (u *updater) draw(v uint64, count int) uint64 {
	s, g, buckets, counts := u.slicing, u.generator, u.buckets, u.counts
	for range count {
		v = g.next(v)
		owner := s.owner(v)
		buckets[owner*lookAhead+counts[owner]] = v
		counts[owner]++
	}
	u.waiting += count
	return v
}

// take empties a rank's bucket. What it returns is valid until the next draw.
func (u *updater) take(rank int) []uint64 {
	values := u.buckets[rank*lookAhead:][:u.counts[rank]]
	u.waiting, u.counts[rank] = u.waiting-len(values), 0
	return values
}

func (u *updater) apply(values []uint64) {
	u.env.Kernels.ApplyUpdates(u.table, values, u.shift, u.mask, uint64(u.start))
}

// send goes on receiving while it waits, because the peer may be waiting to send to us.
func (u *updater) send(values []uint64, to, tag int) {
	for u.requests[1] = comm.Isend(u.env.World, values, to, tag); u.requests[1].Active(); {
		if which, status := u.env.World.Waitany(u.requests[:]); which == 0 {
			u.serve(status)
		}
	}
}

func (u *updater) serve(status comm.Status) {
	u.apply(u.inbox[:status.Count])
	if status.Tag == finishedTag {
		u.finishing--
	}
	u.listen()
}

func (u *updater) listen() {
	if u.finishing > 0 {
		u.requests[0] = comm.Irecv(u.env.World, u.inbox, comm.Any, comm.Any)
	}
}
