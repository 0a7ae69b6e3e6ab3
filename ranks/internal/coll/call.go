package coll

// Call holds the arguments of a collective. Each operation reads those that it needs.
type Call struct {
	// A broadcast has Recv only. A reduction may name one buffer as both, and the part of a gather
	// or scatter may be the rank's own block of the whole.
	Send, Recv []byte
	// Blocks divides whichever buffer has a block for each rank, and is the same on all ranks.
	// In an all-to-all it divides Send, and RecvBlocks divides Recv.
	Blocks, RecvBlocks Blocks
	Root               int
	Op                 Op
}

// Op is a commutative and associative reduction.
type Op struct {
	// ElementSize is the unit, in bytes, at which a vector may be split.
	ElementSize int
	// Apply combines a and b into dst, which may be either of them.
	Apply func(dst, a, b []byte)
}

// Blocks divides a buffer into consecutive blocks, one for each rank.
type Blocks struct {
	parts int
	unit  int   // bytes
	units int   // shared out evenly, unless starts is set
	start []int // in units
}

// Equal returns parts blocks of size bytes each.
func Equal(parts, size int) Blocks { return Blocks{parts: parts, unit: size, units: parts} }

// Uneven returns the blocks that lie between consecutive starts, counted in units of bytes.
func Uneven(starts []int, unit int) Blocks {
	return Blocks{parts: len(starts) - 1, unit: unit, start: starts}
}

// split shares out size bytes as evenly as whole units allow.
func split(parts, size, unit int) Blocks { return Blocks{parts: parts, unit: unit, units: size / unit} }

// offset returns where block i starts, for i up to and including the number of blocks.
func (b *Blocks) offset(i int) int {
	switch {
	case b.start != nil:
		return b.start[i] * b.unit
	case b.units == b.parts:
		return i * b.unit
	}
	return i * b.units / b.parts * b.unit
}

// Size returns the bytes of block i.
func (b *Blocks) Size(i int) int { return b.offset(i+1) - b.offset(i) }

// Total returns the bytes of all blocks.
func (b *Blocks) Total() int { return b.offset(b.parts) }

func (b *Blocks) of(buffer []byte, i int) []byte { return b.between(buffer, i, i+1) }

func (b *Blocks) between(buffer []byte, from, to int) []byte {
	return buffer[b.offset(from):b.offset(to)]
}

// span returns the bytes of count blocks, starting at first and going on at block 0 after the last.
func (b *Blocks) span(first, count int) int {
	if over := first + count - b.parts; over > 0 {
		return b.Total() - b.offset(first) + b.offset(over)
	}
	return b.offset(first+count) - b.offset(first)
}

func aliased(a, b []byte) bool { return len(a) > 0 && len(b) > 0 && &a[0] == &b[0] }

// move copies src to dst, unless they are the same memory.
func move(dst, src []byte) {
	if !aliased(dst, src) {
		copy(dst, src)
	}
}
