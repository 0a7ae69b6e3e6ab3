package dist

import (
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

// Mover changes the layout of matrices. It works through a few columns at a time, so its buffers
// stay small however large the matrices are. Every rank of the grid must make each call.
type Mover struct {
	grid                *Grid
	out, in             []float64
	outStarts, inStarts []int
}

// MoverBytes returns the memory of a mover for matrices of up to tallest rows.
func MoverBytes(tallest int) int { return 3 * 8 * moverCapacity(tallest) }

// moverCapacity holds a square of at most 8 MiB, and always a column. Small problems must not pay
// for large buffers, because many ranks multiply them.
func moverCapacity(tallest int) int {
	side := min(tallest, 1<<10)
	return max(side*side, tallest, 1)
}

// NewMover returns a mover for matrices of up to tallest rows, and opens the links between all ranks.
func NewMover(arena *mem.Arena, g *Grid, tallest int) *Mover {
	g.All.Connect()
	size := moverCapacity(tallest)
	return &Mover{
		grid: g, out: mem.Make[float64](arena, size), in: mem.Make[float64](arena, size),
		outStarts: make([]int, 0, g.All.Size()+1), inStarts: make([]int, 0, g.All.Size()+1),
	}
}

// GatherMCStar makes [MC,MR] into [MC,*]: an AllGather within each grid row.
func (m *Mover) GatherMCStar(dst Matrix[MC, Star], src Matrix[MC, MR]) {
	m.inPieces(m.grid.InRow, dst.spread, src.spread, (*Mover).allGather)
}

// GatherMRStar makes [MR,MC] into [MR,*]: an AllGather within each grid column.
func (m *Mover) GatherMRStar(dst Matrix[MR, Star], src Matrix[MR, MC]) {
	m.inPieces(m.grid.InCol, dst.spread, src.spread, (*Mover).allGather)
}

// WidenVRStar makes [VR,*] into [MR,*]: an AllGather within each grid column.
func (m *Mover) WidenVRStar(dst Matrix[MR, Star], src Matrix[VR, Star]) {
	m.inPieces(m.grid.InCol, dst.spread, src.spread, (*Mover).allGather)
}

// WidenStarVC makes [*,VC] into [*,MC]: an AllGather within each grid row.
func (m *Mover) WidenStarVC(dst Matrix[Star, MC], src Matrix[Star, VC]) {
	m.inPieces(m.grid.InRow, dst.spread, src.spread, (*Mover).allGather)
}

// DealVCStar makes [MC,MR] into [VC,*]: an AllToAll within each grid row.
func (m *Mover) DealVCStar(dst Matrix[VC, Star], src Matrix[MC, MR]) {
	m.inPieces(m.grid.InRow, dst.spread, src.spread, (*Mover).allToAll)
}

// DealVRStar makes [MC,MR] into [VR,*]: an AllToAll over all ranks.
func (m *Mover) DealVRStar(dst Matrix[VR, Star], src Matrix[MC, MR]) {
	m.inPieces(m.grid.All, dst.spread, src.spread, (*Mover).allToAll)
}

// DealStarVC makes [MC,MR] into [*,VC]: an AllToAll over all ranks.
func (m *Mover) DealStarVC(dst Matrix[Star, VC], src Matrix[MC, MR]) {
	m.inPieces(m.grid.All, dst.spread, src.spread, (*Mover).allToAll)
}

// SumMCStar adds partial sums in [MC,*] to [MC,MR]: a ReduceScatter within each grid row.
func (m *Mover) SumMCStar(dst Matrix[MC, MR], src Matrix[MC, Star]) {
	m.inPieces(m.grid.InRow, dst.spread, src.spread, (*Mover).reduceScatter)
}

// SumStarMR adds partial sums in [*,MR] to [MC,MR]: a ReduceScatter within each grid column.
func (m *Mover) SumStarMR(dst Matrix[MC, MR], src Matrix[Star, MR]) {
	m.inPieces(m.grid.InCol, dst.spread, src.spread, (*Mover).reduceScatter)
}

// SumStarStar adds partial sums in [*,*] to [MC,MR]: a ReduceScatter over all ranks.
func (m *Mover) SumStarStar(dst Matrix[MC, MR], src Matrix[Star, Star]) {
	m.inPieces(m.grid.All, dst.spread, src.spread, (*Mover).reduceScatter)
}

// Spread makes [o,o] into [MC,MR]: a scatter from the root.
func (m *Mover) Spread(dst Matrix[MC, MR], src Matrix[Circ, Circ]) {
	m.inPieces(m.grid.All, dst.spread, src.spread, (*Mover).scatter)
}

// Collect makes [MC,MR] into [o,o]: a gather to the root.
func (m *Mover) Collect(dst Matrix[Circ, Circ], src Matrix[MC, MR]) {
	m.inPieces(m.grid.All, dst.spread, src.spread, (*Mover).gather)
}

// Shift moves the local entries of a by so many ranks towards rank 0 of c, wrapping around.
// They must have one shape on all ranks of c, which is a row or a column of the grid.
func (m *Mover) Shift(c *comm.Comm, a Matrix[MC, MR], by int) {
	for rest := a.Local.Data; by != 0 && len(rest) > 0; {
		in := m.in[:min(len(m.in), len(rest))]
		comm.Sendrecv(c, rest[:len(in)], (c.Rank()+c.Size()-by)%c.Size(), in, (c.Rank()+by)%c.Size(), 0)
		rest = rest[copy(rest, in):]
	}
}
