package fft

import "github.com/flopdeck/flopdeck/ranks/internal/kernel"

// cachedRows is how many rows fit the level-1 cache with room to spare.
const cachedRows = 128

// batch transforms rows in place: kernel.Lanes transforms of one length at once.
//
// It splits the input, seen as a polynomial modulo xⁿ-1, into ever smaller factors. All butterflies of
// a block then share their roots, and the result comes out in bit-reversed order.
type batch struct {
	set    *kernel.Set
	length int
	roots  []complex128 // w, w² and w³ for each block; a block's number means the same on every level
	order  []uint32     // the row that holds each element of the result
}

func newBatch(set *kernel.Set, length int) batch {
	b := batch{set: set, length: length, order: make([]uint32, length)}
	for k := range b.order {
		b.order[k] = uint32(reversed(k, length))
	}
	for block := range length / 4 {
		k := reversed(block, length/4)
		b.roots = append(b.roots, root(k, length), root(2*k, length), root(3*k, length))
	}
	return b
}

func (b *batch) transform(rows []float64) {
	if log2(b.length)%2 == 0 {
		b.descend(rows, 0, b.length)
		return
	}
	b.set.Radix2(rows, b.length/2)
	b.descend(rows, 0, b.length/2)
	b.descend(rows, 1, b.length/2)
}

// descend finishes one block of size rows, depth first so that the later levels stay in cache.
func (b *batch) descend(rows []float64, block, size int) {
	own := rows[block*size*kernel.RowSize:][:size*kernel.RowSize]
	if size > cachedRows {
		b.set.Radix4(own, 1, size/4, b.roots[3*block:])
		for child := range 4 {
			b.descend(rows, 4*block+child, size/4)
		}
		return
	}
	for count := 1; count < size; count *= 4 {
		b.set.Radix4(own, count, size/count/4, b.roots[3*block*count:])
	}
}
