// Package fft computes one-dimensional complex transforms whose length is a power of two, on one rank
// or spread over several: X[k] = Σ x[j]·exp(-2πi·jk/n), unscaled, in natural order.
//
// It sees the vector as a matrix of n1 rows and n2 columns, stored by rows, and makes two passes
// over memory. The first transforms the columns, multiplies by twiddle factors and transposes.
// The second transforms the columns of that.
package fft

import (
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

const lanes = kernel.Lanes

// streamingSize is the number of points from which results bypass the caches that they would overflow.
const streamingSize = 1 << 20

// Plan holds the tables and buffers for one part of a transform.
//
// Between the passes the data lies in groups of kernel.Lanes neighbouring columns of the transposed
// matrix. A group is a run of rows as the kernels have them, so the second pass reads it in one sweep.
type Plan struct {
	set           *kernel.Set
	first, second batch // of length n1 and n2
	parts, part   int
	// width1 and width2 are this part's columns in each pass.
	width1, width2 int
	// narrow means that a part has too few columns to fill the lanes, and a group is one column.
	narrow, streaming bool
	twiddles          roots

	rows, within, across []float64
}

// NewPlan prepares a transform of n points on one rank. Its vectors must come from an arena.
func NewPlan(arena *mem.Arena, set *kernel.Set, n int) *Plan { return newPart(arena, set, n, 1, 0) }

func newPart(arena *mem.Arena, set *kernel.Set, n, parts, part int) *Plan {
	n1 := 1 << (log2(n) / 2)
	n2 := n / n1
	return &Plan{
		set: set, first: newBatch(set, n1), second: newBatch(set, n2), parts: parts, part: part,
		width1: n2 / parts, width2: n1 / parts, narrow: n1/parts < lanes, streaming: n/parts >= streamingSize,
		twiddles: newRoots(n), rows: mem.Make[float64](arena, n2*kernel.RowSize),
		within: make([]float64, lanes*kernel.RowSize), across: mem.Make[float64](arena, n1/lanes*kernel.RowSize),
	}
}

// Forward transforms x in place. It overwrites work, which is as long.
func (p *Plan) Forward(x, work []complex128) {
	p.firstPass(work, x)
	p.secondPass(x, work)
}

// firstPass takes this part's columns of the matrix, and leaves groups ordered by the part that needs them.
func (p *Plan) firstPass(dst, src []complex128) {
	n1, offset := p.first.length, p.part*p.width1
	if p.narrow {
		for column := range p.width1 {
			p.first.single(p.rows, func(j int) complex128 { return src[j*p.width1+column] },
				func(k int, z complex128) { dst[k*p.width1+column] = z * p.twiddles.power(k*(offset+column)) })
		}
		return
	}
	groups := mem.As[float64](mem.Bytes(dst[:n1*p.width1]))
	for column := 0; column < p.width1; column += lanes {
		p.set.GatherRows(p.rows, src[column:n1*p.width1], p.width1, n1)
		p.first.transform(p.rows)
		for lane := range lanes {
			j := offset + column + lane
			for k := range lanes {
				kernel.SetLane(p.within, k, lane, p.twiddles.power(k*j))
			}
			for tile := range n1 / lanes {
				kernel.SetLane(p.across, tile, lane, p.twiddles.power(tile*lanes*j))
			}
		}
		p.set.TwiddleTranspose(groups[column*kernel.RowSize:], p.width1*kernel.RowSize,
			p.rows, p.first.order, p.within, p.across, p.streaming)
	}
}

// secondPass takes this part's groups, one piece from each part, and leaves its columns of the result.
func (p *Plan) secondPass(dst, src []complex128) {
	if p.narrow {
		for column := range p.width2 {
			p.second.single(p.rows, func(j int) complex128 { return src[(j/p.width1*p.width2+column)*p.width1+j%p.width1] },
				func(k int, z complex128) { dst[k*p.width2+column] = z })
		}
		return
	}
	piece := p.width1 * lanes
	rows := mem.As[complex128](mem.Bytes(p.rows))
	for column := 0; column < p.width2; column += lanes {
		for from := range p.parts {
			copy(rows[from*piece:][:piece], src[(from*p.width2+column)*p.width1:])
		}
		p.second.transform(p.rows)
		p.set.ScatterRows(dst[column:p.second.length*p.width2], p.width2, p.rows, p.second.order, p.streaming)
	}
}

// single transforms one sequence, in the first lane.
func (b *batch) single(rows []float64, load func(int) complex128, store func(int, complex128)) {
	for j := range b.length {
		kernel.SetLane(rows, j, 0, load(j))
	}
	b.transform(rows)
	for k, row := range b.order {
		store(k, kernel.Lane(rows, int(row), 0))
	}
}
