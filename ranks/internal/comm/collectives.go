package comm

import (
	"github.com/flopdeck/flopdeck/ranks/internal/coll"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

// Every rank of a communicator must make the same collective calls in the same order.
//
// The forms ending in v take starts: block i is whole[starts[i]:starts[i+1]]. Except in Alltoallv,
// all ranks give the same starts. A rank's part may be its own block of the whole.

// Barrier returns when every rank has called it.
func (c *Comm) Barrier() {
	c.monitor.enter(CallBarrier, noPeer)
	c.group.Run(coll.Barrier, 0, coll.Call{})
	c.monitor.leave(0)
}

// Bcast copies the root's data to every rank.
func Bcast[T Element](c *Comm, data []T, root int) {
	c.monitor.enter(CallBcast, c.members[root])
	b := mem.Bytes(data)
	c.group.Run(coll.Bcast, len(b), coll.Call{Recv: b, Root: root})
	c.monitor.leave(len(b))
}

func equal[T Element](c *Comm, count int) coll.Blocks {
	return coll.Equal(c.Size(), count*mem.SizeOf[T]())
}

func uneven[T Element](starts []int) coll.Blocks { return coll.Uneven(starts, mem.SizeOf[T]()) }

// blocked runs a collective that has one block for each rank.
func (c *Comm) blocked(name Call, peer int, op coll.Operation, call coll.Call) {
	c.monitor.enter(name, peer)
	c.group.Run(op, call.Blocks.Total()/c.Size(), call)
	c.monitor.leave(call.Blocks.Size(c.rank))
}

// Gather puts every rank's part into whole on the root, in rank order.
func Gather[T Element](c *Comm, part, whole []T, root int) {
	c.blocked(CallGather, c.members[root], coll.Gather,
		coll.Call{Send: mem.Bytes(part), Recv: mem.Bytes(whole), Blocks: equal[T](c, len(part)), Root: root})
}

// Gatherv is [Gather] for parts of different lengths.
func Gatherv[T Element](c *Comm, part, whole []T, starts []int, root int) {
	c.blocked(CallGatherv, c.members[root], coll.Gather,
		coll.Call{Send: mem.Bytes(part), Recv: mem.Bytes(whole), Blocks: uneven[T](starts), Root: root})
}

// Scatter is the inverse of [Gather].
func Scatter[T Element](c *Comm, whole, part []T, root int) {
	c.blocked(CallScatter, c.members[root], coll.Scatter,
		coll.Call{Send: mem.Bytes(whole), Recv: mem.Bytes(part), Blocks: equal[T](c, len(part)), Root: root})
}

// Scatterv is the inverse of [Gatherv].
func Scatterv[T Element](c *Comm, whole []T, starts []int, part []T, root int) {
	c.blocked(CallScatterv, c.members[root], coll.Scatter,
		coll.Call{Send: mem.Bytes(whole), Recv: mem.Bytes(part), Blocks: uneven[T](starts), Root: root})
}

// Allgather puts every rank's part into whole on every rank, in rank order.
func Allgather[T Element](c *Comm, part, whole []T) {
	c.blocked(CallAllgather, noPeer, coll.Allgather,
		coll.Call{Send: mem.Bytes(part), Recv: mem.Bytes(whole), Blocks: equal[T](c, len(part))})
}

// Allgatherv is [Allgather] for parts of different lengths.
func Allgatherv[T Element](c *Comm, part, whole []T, starts []int) {
	c.blocked(CallAllgatherv, noPeer, coll.Allgather,
		coll.Call{Send: mem.Bytes(part), Recv: mem.Bytes(whole), Blocks: uneven[T](starts)})
}

// Alltoall sends block j of out on rank i to block i of in on rank j. The buffers must not overlap.
func Alltoall[T Element](c *Comm, out, in []T) {
	blocks := equal[T](c, len(out)/c.Size())
	c.blocked(CallAlltoall, noPeer, coll.Alltoall,
		coll.Call{Send: mem.Bytes(out), Recv: mem.Bytes(in), Blocks: blocks, RecvBlocks: blocks})
}

// Alltoallv is [Alltoall] for blocks of different lengths. Each rank gives its own starts.
func Alltoallv[T Element](c *Comm, out []T, outStarts []int, in []T, inStarts []int) {
	c.monitor.enter(CallAlltoallv, noPeer)
	call := coll.Call{Send: mem.Bytes(out), Recv: mem.Bytes(in), Blocks: uneven[T](outStarts), RecvBlocks: uneven[T](inStarts)}
	c.group.Run(coll.Alltoallv, 0, call) // no size is known to be the same on all ranks
	c.monitor.leave(call.Blocks.Size(c.rank))
}
