package imb

import (
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

// numbers treats buffers as vectors of one type.
type numbers interface {
	width() int
	fill(b []byte, rank int)
	// isSum reports whether b is, from an offset in bytes on, the sum of so many vectors,
	// whose ranks add up to rankTotal.
	isSum(b []byte, offset, vectors, rankTotal int) bool

	allreduce(c *comm.Comm, out, in []byte)
	reduce(c *comm.Comm, out, in []byte, root int)
	reduceLocal(c *comm.Comm, out, in []byte)
	reduceScatter(c *comm.Comm, out []byte, starts []int, in []byte)
	reduceScatterBlock(c *comm.Comm, out, in []byte)
}

// dataTypes goes by the names of -data_type and -red_data_type.
var dataTypes = map[string]numbers{
	"byte": numbersOf[uint8]{}, "char": numbersOf[int8]{}, "int": numbersOf[int32]{},
	"float": numbersOf[float32]{}, "double": numbersOf[float64]{},
}

type numbersOf[T comm.Number] struct{}

// term is what element i holds beside its rank. It is whole and small, so that a sum of float32
// over thousands of ranks is exact in any order, and needs no tolerance.
func term(i int) int { return 1 + int(scramble(i)>>54) }

func (numbersOf[T]) width() int { return mem.SizeOf[T]() }

func (numbersOf[T]) fill(b []byte, rank int) {
	vector := mem.As[T](b)
	for i := range vector {
		vector[i] = T(rank + term(i))
	}
}

func (n numbersOf[T]) isSum(b []byte, offset, vectors, rankTotal int) bool {
	first := offset / n.width()
	for i, x := range mem.As[T](b) {
		if x != T(rankTotal+vectors*term(first+i)) {
			return false
		}
	}
	return true
}

func (numbersOf[T]) allreduce(c *comm.Comm, out, in []byte) {
	comm.Allreduce(c, mem.As[T](out), mem.As[T](in), comm.Sum)
}

func (numbersOf[T]) reduce(c *comm.Comm, out, in []byte, root int) {
	comm.Reduce(c, mem.As[T](out), mem.As[T](in), comm.Sum, root)
}

func (numbersOf[T]) reduceLocal(c *comm.Comm, out, in []byte) {
	comm.ReduceLocal(c, mem.As[T](out), mem.As[T](in), comm.Sum)
}

func (numbersOf[T]) reduceScatter(c *comm.Comm, out []byte, starts []int, in []byte) {
	comm.ReduceScatter(c, mem.As[T](out), starts, mem.As[T](in), comm.Sum)
}

func (numbersOf[T]) reduceScatterBlock(c *comm.Comm, out, in []byte) {
	comm.ReduceScatterBlock(c, mem.As[T](out), mem.As[T](in), comm.Sum)
}
