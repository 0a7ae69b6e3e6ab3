package comm

import (
	"github.com/flopdeck/flopdeck/ranks/internal/coll"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

// Number lists the types that can be reduced.
type Number interface {
	int8 | uint8 | int32 | int | int64 | uint64 | float32 | float64
}

// Op is a way to combine two numbers. A NaN on any rank makes the result NaN.
type Op uint8

// The reductions.
const (
	Sum Op = iota
	Max
	Min
)

// reductions holds the three operations for one type.
type reductions [3]coll.Op

func reductionsOf[T Number]() *reductions {
	size := mem.SizeOf[T]()
	return &reductions{
		Sum: {ElementSize: size, Apply: func(dst, a, b []byte) {
			out, x, y := operands[T](dst, a, b)
			for i := range out {
				out[i] = x[i] + y[i]
			}
		}},
		Max: {ElementSize: size, Apply: func(dst, a, b []byte) {
			out, x, y := operands[T](dst, a, b)
			for i := range out {
				out[i] = max(x[i], y[i])
			}
		}},
		Min: {ElementSize: size, Apply: func(dst, a, b []byte) {
			out, x, y := operands[T](dst, a, b)
			for i := range out {
				out[i] = min(x[i], y[i])
			}
		}},
	}
}

func operands[T Number](dst, a, b []byte) (out, x, y []T) {
	out = mem.As[T](dst)
	return out, mem.As[T](a)[:len(out)], mem.As[T](b)[:len(out)]
}

// These are made once, because making a generic closure allocates.
var (
	int8s, uint8s, int32s = reductionsOf[int8](), reductionsOf[uint8](), reductionsOf[int32]()
	ints, int64s, uint64s = reductionsOf[int](), reductionsOf[int64](), reductionsOf[uint64]()
	bestSums              = sumsOf(kernel.Best())
)

// vectorSums holds the reductions that a set of kernels takes part in.
type vectorSums struct{ float32s, float64s *reductions }

func sumsOf(set *kernel.Set) *vectorSums {
	return &vectorSums{withVectorSum(set.AddFloat32), withVectorSum(func(dst, x, y []float64) { set.Add(dst, 0, x, y, false) })}
}

// UseKernels has c, and all communicators of the same world, reduce with a set in place of the fastest.
func (c *Comm) UseKernels(set *kernel.Set) { c.sums = sumsOf(set) }

func withVectorSum[T Number](add func(dst, x, y []T)) *reductions {
	const piece = 1 << 16 // keeps a call of the kernel short
	r := reductionsOf[T]()
	r[Sum].Apply = func(dst, a, b []byte) {
		out, x, y := operands[T](dst, a, b)
		for i := 0; i < len(out); i += piece {
			add(out[i:min(i+piece, len(out))], x[i:], y[i:])
		}
	}
	return r
}

func reduction[T Number](c *Comm, op Op) coll.Op {
	switch any(T(0)).(type) {
	case int8:
		return int8s[op]
	case uint8:
		return uint8s[op]
	case int32:
		return int32s[op]
	case int:
		return ints[op]
	case int64:
		return int64s[op]
	case uint64:
		return uint64s[op]
	case float32:
		return c.sums.float32s[op]
	default:
		return c.sums.float64s[op]
	}
}

// Reduce combines every rank's data, element by element, into result on the root. They may be one slice.
func Reduce[T Number](c *Comm, data, result []T, op Op, root int) {
	c.monitor.enter(CallReduce, c.members[root])
	b := mem.Bytes(data)
	c.group.Run(coll.Reduce, len(b), coll.Call{Send: b, Recv: mem.Bytes(result), Op: reduction[T](c, op), Root: root})
	c.monitor.leave(len(b))
}

// Allreduce is [Reduce] with the result on every rank.
func Allreduce[T Number](c *Comm, data, result []T, op Op) {
	c.allreduce(mem.Bytes(data), mem.Bytes(result), reduction[T](c, op))
}

// AllreduceRecord is [Allreduce], in place, for one record that choose combines as a whole.
// choose must be commutative and associative, and dst may be a or b.
func AllreduceRecord[T Element](c *Comm, record []T, choose func(dst, a, b []byte)) {
	b := mem.Bytes(record)
	c.allreduce(b, b, coll.Op{ElementSize: len(b), Apply: choose})
}

func (c *Comm) allreduce(data, result []byte, op coll.Op) {
	c.monitor.enter(CallAllreduce, noPeer)
	// One element cannot be split, so it counts as short.
	c.group.Run(coll.Allreduce, len(data)-op.ElementSize, coll.Call{Send: data, Recv: result, Op: op})
	c.monitor.leave(len(data))
}

// AllreduceOne is [Allreduce] for a single number. It allocates, so it is not for timed code.
func AllreduceOne[T Number](c *Comm, x T, op Op) T {
	one := []T{x}
	Allreduce(c, one, one, op)
	return one[0]
}

// ReduceScatter combines every rank's whole, and leaves each rank its block of the result in part.
func ReduceScatter[T Number](c *Comm, whole []T, starts []int, part []T, op Op) {
	c.blocked(CallReduceScatter, noPeer, coll.ReduceScatter,
		coll.Call{Send: mem.Bytes(whole), Recv: mem.Bytes(part), Blocks: uneven[T](starts), Op: reduction[T](c, op)})
}

// ReduceScatterBlock is [ReduceScatter] for blocks of one length.
func ReduceScatterBlock[T Number](c *Comm, whole, part []T, op Op) {
	c.blocked(CallReduceScatterBlock, noPeer, coll.ReduceScatter,
		coll.Call{Send: mem.Bytes(whole), Recv: mem.Bytes(part), Blocks: equal[T](c, len(part)), Op: reduction[T](c, op)})
}

// ReduceLocal combines data into result on this rank, without any message.
func ReduceLocal[T Number](c *Comm, data, result []T, op Op) {
	c.monitor.enter(CallReduceLocal, noPeer)
	b := mem.Bytes(result)
	reduction[T](c, op).Apply(b, mem.Bytes(data), b)
	c.monitor.leave(len(b))
}
