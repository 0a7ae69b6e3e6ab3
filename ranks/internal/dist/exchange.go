package dist

import "github.com/flopdeck/flopdeck/ranks/internal/comm"

// inPieces applies a collective to as many columns at a time as the buffers hold on every rank.
func (m *Mover) inPieces(c *comm.Comm, dst, src spread, collective func(m *Mover, c *comm.Comm, dst, src spread)) {
	_, dstStride := dst.rows.deal(m.grid, Place{})
	_, srcStride := src.rows.deal(m.grid, Place{})
	stride := min(dstStride, srcStride)
	width := len(m.out) / max(1, (src.Rows()+stride-1)/stride)
	for j := 0; j < src.Cols(); j += width {
		cols := min(width, src.Cols()-j)
		collective(m, c, dst.view(0, j, dst.Rows(), cols), src.view(0, j, src.Rows(), cols))
	}
}

// place returns where a rank of one of the grid's communicators sits.
func (m *Mover) place(c *comm.Comm, rank int) Place {
	switch g := m.grid; c {
	case g.InRow:
		return Place{g.Me.Row, rank}
	case g.InCol:
		return Place{rank, g.Me.Col}
	default:
		return g.PlaceOf(rank)
	}
}

// shares returns where each rank's block starts, if a block is what the caller's part of mine
// has in common with that rank's part of theirs.
func (m *Mover) shares(starts []int, c *comm.Comm, mine, theirs spread) []int {
	starts = append(starts[:0], 0)
	for rank := range c.Size() {
		starts = append(starts, starts[rank]+mine.sharedWith(theirs, m.place(c, rank)).size())
	}
	return starts
}

// parts returns where each rank's block starts, if a block is all that it holds of s.
func (m *Mover) parts(c *comm.Comm, s spread) []int {
	starts := m.inStarts[:1] // the first is always 0
	for rank := range c.Size() {
		at := m.place(c, rank)
		starts = append(starts, starts[rank]+s.rows.held(m.grid, at).count*s.cols.held(m.grid, at).count)
	}
	return starts
}

// eachShare packs or unpacks the blocks that shares describes.
func (m *Mover) eachShare(c *comm.Comm, mine, theirs spread, buffer []float64, starts []int, do func([]float64, int, []float64)) {
	for rank := range c.Size() {
		mine.sharedWith(theirs, m.place(c, rank)).each(buffer[starts[rank]:], do)
	}
}

// whole is all of the caller's part of s.
func (s spread) whole() overlap { return s.sharedWith(s, s.grid.Me) }

func (m *Mover) allGather(c *comm.Comm, dst, src spread) {
	if c.Size() == 1 {
		dst.Local.CopyFrom(src.Local)
		return
	}
	starts := m.parts(c, src)
	mine := m.in[starts[c.Rank()]:starts[c.Rank()+1]]
	src.whole().each(mine, pack)
	comm.Allgatherv(c, mine, m.in, starts)
	m.eachShare(c, dst, src, m.in, starts, unpack)
}

func (m *Mover) allToAll(c *comm.Comm, dst, src spread) {
	outStarts, inStarts := m.shares(m.outStarts, c, src, dst), m.shares(m.inStarts, c, dst, src)
	m.eachShare(c, src, dst, m.out, outStarts, pack)
	comm.Alltoallv(c, m.out, outStarts, m.in, inStarts)
	m.eachShare(c, dst, src, m.in, inStarts, unpack)
}

func (m *Mover) reduceScatter(c *comm.Comm, dst, src spread) {
	starts := m.parts(c, dst)
	m.eachShare(c, src, dst, m.out, starts, pack)
	comm.ReduceScatter(c, m.out[:starts[c.Size()]], starts, m.in[:dst.whole().size()], comm.Sum)
	dst.whole().each(m.in, accumulate)
}

func (m *Mover) scatter(c *comm.Comm, dst, src spread) {
	starts := m.parts(c, dst)
	m.eachShare(c, src, dst, m.out, starts, pack)
	comm.Scatterv(c, m.out, starts, m.in[:dst.whole().size()], 0)
	dst.whole().each(m.in, unpack)
}

func (m *Mover) gather(c *comm.Comm, dst, src spread) {
	starts := m.parts(c, src)
	src.whole().each(m.out, pack)
	comm.Gatherv(c, m.out[:src.whole().size()], m.in, starts, 0)
	m.eachShare(c, dst, src, m.in, starts, unpack)
}
