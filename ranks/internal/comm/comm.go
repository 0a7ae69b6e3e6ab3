// Package comm is the communicator: messages and collectives on typed slices, as MPI has them.
//
// A Comm and everything derived from it belong to one goroutine. A call panics with an error if the
// transport fails or a message does not fit its buffer; the run ends there.
package comm

import (
	"cmp"
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/coll"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

// Element lists the types that a message may hold.
type Element = mem.Plain

// Comm is an ordered set of ranks. Its messages never match those of another.
type Comm struct {
	*process
	members []int // world ranks
	places  []int // by world rank
	rank    int
	context uint32
	group   coll.Group
}

// process is what all communicators of one rank share.
type process struct {
	engine      *p2p.Engine
	workspace   coll.Workspace
	selector    coll.Selector
	monitor     *Monitor
	sums        *vectorSums
	nextContext uint32
}

// World returns the communicator of all ranks that the engine reaches. The monitor sees its every call.
func World(engine *p2p.Engine, monitor *Monitor) *Comm {
	p := &process{engine: engine, workspace: coll.Workspace{Engine: engine}, monitor: monitor, sums: bestSums}
	p.selector.Reset()
	monitor.engines = append(monitor.engines, engine)
	members := make([]int, engine.Size())
	for i := range members {
		members[i] = i
	}
	return p.newComm(members, engine.Rank())
}

// newComm takes two contexts: one for messages, and one for collectives.
func (p *process) newComm(members []int, rank int) *Comm {
	c := &Comm{process: p, members: members, places: make([]int, p.engine.Size()), rank: rank, context: p.nextContext}
	for place, member := range members {
		c.places[member] = place
	}
	c.group = coll.NewGroup(&p.workspace, &p.selector, members, rank, c.context+1)
	p.nextContext += 2
	return c
}

// Rank returns the caller's number in c.
func (c *Comm) Rank() int { return c.rank }

// Size returns the number of ranks in c.
func (c *Comm) Size() int { return len(c.members) }

// Traits describes the transport.
func (c *Comm) Traits() transport.Traits { return c.engine.Traits() }

// Selector returns what chooses the algorithms of this rank's collectives.
func (c *Comm) Selector() *coll.Selector { return c.group.Selector }

// Using returns c with one operation bound to the named algorithm. It panics if there is no such algorithm.
func (c *Comm) Using(op coll.Operation, algorithm string) *Comm {
	bound, selector := *c, *c.group.Selector
	if err := selector.Force(op, algorithm); err != nil {
		panic(err)
	}
	bound.group.Selector = &selector
	return &bound
}

// Reserve prepares the scratch memory of collectives for messages of up to size bytes.
func (c *Comm) Reserve(size int) { c.workspace.Reserve(size) }

// ReleaseBuffers frees the scratch memory that collectives have grown.
func (c *Comm) ReleaseBuffers() { c.workspace.Release() }

// Connect opens the links to the other ranks of c, which would otherwise open with their first message.
func (c *Comm) Connect() {
	for _, member := range c.members[c.rank+1:] {
		c.engine.Connect(member)
	}
	for _, member := range c.members[:c.rank] {
		c.engine.Connect(member)
	}
}

// Progress moves pending messages on without waiting. Long computations call it now and then.
func (c *Comm) Progress() { c.engine.Progress() }

// Split divides c into one communicator for each colour, ordered by key and then by rank.
// Every rank of c must call it. One that gives a negative colour gets nil.
func (c *Comm) Split(colour, key int) *Comm {
	c.monitor.enter(CommSplit, noPeer)
	defer c.monitor.leave(0)
	const fields = 3
	mine, all := []int{colour, key, int(c.nextContext)}, make([]int, fields*c.Size())
	size := len(mem.Bytes(mine))
	c.group.Run(coll.Allgather, size, coll.Call{Send: mem.Bytes(mine), Recv: mem.Bytes(all), Blocks: coll.Equal(c.Size(), size)})
	if colour < 0 {
		return nil
	}
	var places []int
	for place := range c.Size() {
		if all[fields*place] == colour {
			places = append(places, place)
			c.nextContext = max(c.nextContext, uint32(all[fields*place+2]))
		}
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(all[fields*a+1], all[fields*b+1]) })
	members := make([]int, len(places))
	for i, place := range places {
		members[i] = c.members[place]
	}
	return c.newComm(members, slices.Index(places, c.rank))
}

// First returns the communicator of the first n ranks of c, and nil on the others. Every rank must call it.
func (c *Comm) First(n int) *Comm {
	if c.rank >= n {
		return c.Split(-1, 0)
	}
	return c.Split(0, 0)
}
