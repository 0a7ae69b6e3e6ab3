package comm

import (
	"fmt"

	inner "github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

// Element lists the types that a message may hold. A message does not record its type: sender and receiver must use the same.
type Element interface {
	~bool | ~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~int | ~uint |
		~float32 | ~float64 | ~complex64 | ~complex128
}

// Comm is a communicator: an ordered set of ranks, whose messages never match those of another.
type Comm struct {
	process *process
	inner   *inner.Comm
}

// Rank returns the caller's number in c, from 0 to c.Size()-1.
func (c *Comm) Rank() int { return c.valid("Rank").Rank() }

// Size returns the number of ranks in c.
func (c *Comm) Size() int { return c.valid("Size").Size() }

// Split divides c into one communicator for each colour, and returns the caller's. Its ranks are ordered
// by key, and then as in c. Every rank of c must call it. One that gives a negative colour gets nil.
func (c *Comm) Split(colour, key int) (part *Comm) {
	c.call("Split", func() {
		if split := c.inner.Split(colour, key); split != nil {
			part = &Comm{c.process, split}
		}
	})
	return part
}

func (c *Comm) call(name string, body func()) {
	c.valid(name)
	c.process.call(name, body)
}

// valid returns the workings of c, and panics with the name of a call if it has none.
func (c *Comm) valid(call string) *inner.Comm {
	switch {
	case c == nil:
		panic(fmt.Errorf("comm.%s on rank %d: the communicator is nil", call, current(call).world.Rank()))
	case c.inner == nil:
		panic(fmt.Errorf("comm.%s: the communicator is from neither Join nor Split", call))
	}
	return c.inner
}

// member returns a rank that it has checked.
func (c *Comm) member(role string, rank int) int {
	switch {
	case rank == Any:
		misuse("the %s cannot be Any", role)
	case rank == Nobody:
		misuse("the %s cannot be Nobody", role)
	case rank < 0 || rank >= c.Size():
		misuse("the %s is %d, but the ranks are 0 to %d", role, rank, c.Size()-1)
	}
	return rank
}

// room returns the first n elements of a buffer, which must have them.
func room[T Element](name string, buffer []T, n int) []T {
	if len(buffer) < n {
		misuse("%s is too short: its length is %d, and must be %d", name, len(buffer), n)
	}
	return buffer[:n]
}

func overlap[T Element](a, b []T) bool {
	x, y := mem.Address(a), mem.Address(b)
	return len(a) > 0 && len(b) > 0 && x < y+uintptr(len(mem.Bytes(b))) && y < x+uintptr(len(mem.Bytes(a)))
}

func apart[T Element](out, in []T) {
	if overlap(out, in) {
		misuse("out and in overlap")
	}
}
