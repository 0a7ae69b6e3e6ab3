package comm

import (
	inner "github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

// Number lists the types that can be reduced.
type Number interface {
	int8 | uint8 | int32 | int64 | int | uint64 | float32 | float64
}

// Op is a way to combine two numbers. A NaN on any rank makes the result NaN.
type Op int

// The ways to reduce.
const (
	Sum Op = iota + 1
	Min
	Max
)

func (op Op) inner() inner.Op {
	if op < Sum || op > Max {
		misuse("the operation must be Sum, Min or Max, not %d", op)
	}
	return [...]inner.Op{Sum: inner.Sum, Min: inner.Min, Max: inner.Max}[op]
}

// Barrier returns when every rank of c has called it.
//
// It is a collective call, like [Bcast], [Reduce], [Gather], [Scatter], [Alltoall] and their kin. All ranks of
// a communicator must make the same ones in the same order, with the same root, operation and lengths.
func Barrier(c *Comm) { c.call("Barrier", func() { c.inner.Barrier() }) }

// Bcast copies the root's data into that of every other rank. It must have one length on all.
func Bcast[T Element](c *Comm, data []T, root int) {
	c.call("Bcast", func() { inner.Bcast(c.inner, data, c.member("root", root)) })
}

// Reduce combines the data of all ranks, element by element, into result on the root.
// They may be one slice. The other ranks' result is not used, and may be nil.
func Reduce[T Number](c *Comm, data, result []T, op Op, root int) {
	c.call("Reduce", func() {
		if c.member("root", root) == c.Rank() {
			result = roomForResult(data, result)
		}
		inner.Reduce(c.inner, data, result, op.inner(), root)
	})
}

// Allreduce is [Reduce] with the result on every rank.
func Allreduce[T Number](c *Comm, data, result []T, op Op) {
	c.call("Allreduce", func() { inner.Allreduce(c.inner, data, roomForResult(data, result), op.inner()) })
}

func roomForResult[T Number](data, result []T) []T {
	if result = room("result", result, len(data)); overlap(data, result) && mem.Address(data) != mem.Address(result) {
		misuse("data and result overlap, and are not one slice")
	}
	return result
}

// Gather puts the parts of all ranks, which are of one length, into whole on the root, in the order of the ranks.
// The other ranks' whole is not used, and may be nil.
func Gather[T Element](c *Comm, part, whole []T, root int) {
	c.call("Gather", func() { inner.Gather(c.inner, part, wholeOnRoot(c, root, whole, c.Size()*len(part)), root) })
}

// Scatter is the inverse of [Gather]: it fills each rank's part from the root's whole.
func Scatter[T Element](c *Comm, whole, part []T, root int) {
	c.call("Scatter", func() { inner.Scatter(c.inner, wholeOnRoot(c, root, whole, c.Size()*len(part)), part, root) })
}

// Allgather is [Gather] with the whole on every rank. A rank's part may be its own piece of the whole.
func Allgather[T Element](c *Comm, part, whole []T) {
	c.call("Allgather", func() { inner.Allgather(c.inner, part, room("whole", whole, c.Size()*len(part))) })
}

// Gatherv is [Gather] for parts of different lengths. Counts holds that of each rank's part, and every rank must give it.
func Gatherv[T Element](c *Comm, part, whole []T, counts []int, root int) {
	c.call("Gatherv", func() {
		starts := c.starts(counts, len(part))
		inner.Gatherv(c.inner, part, wholeOnRoot(c, root, whole, starts[c.Size()]), starts, root)
	})
}

// Scatterv is the inverse of [Gatherv].
func Scatterv[T Element](c *Comm, whole, part []T, counts []int, root int) {
	c.call("Scatterv", func() {
		starts := c.starts(counts, len(part))
		inner.Scatterv(c.inner, wholeOnRoot(c, root, whole, starts[c.Size()]), starts, part, root)
	})
}

// Allgatherv is [Gatherv] with the whole on every rank.
func Allgatherv[T Element](c *Comm, part, whole []T, counts []int) {
	c.call("Allgatherv", func() {
		starts := c.starts(counts, len(part))
		inner.Allgatherv(c.inner, part, room("whole", whole, starts[c.Size()]), starts)
	})
}

// Alltoall cuts out into one equal block for each rank, and sends block j of rank i to block i of in on rank j.
// The buffers must not overlap.
func Alltoall[T Element](c *Comm, out, in []T) {
	c.call("Alltoall", func() {
		if len(out)%c.Size() != 0 {
			misuse("the length of out is %d, which %d ranks cannot share equally", len(out), c.Size())
		}
		in := room("in", in, len(out))
		apart(out, in)
		inner.Alltoall(c.inner, out, in)
	})
}

func wholeOnRoot[T Element](c *Comm, root int, whole []T, n int) []T {
	if c.member("root", root) != c.Rank() {
		return nil
	}
	return room("whole", whole, n)
}

// starts returns where each rank's part begins in the whole, and where the last ends.
func (c *Comm) starts(counts []int, mine int) []int {
	if len(counts) != c.Size() {
		misuse("the length of counts is %d, but there are %d ranks", len(counts), c.Size())
	}
	starts := make([]int, 1, len(counts)+1)
	for rank, count := range counts {
		if count < 0 {
			misuse("counts[%d] is %d", rank, count)
		}
		starts = append(starts, starts[rank]+count)
	}
	if counts[c.Rank()] != mine {
		misuse("the length of part is %d, but counts[%d] is %d", mine, c.Rank(), counts[c.Rank()])
	}
	return starts
}
