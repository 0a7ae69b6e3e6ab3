package lu

import (
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared/replay"
)

// An updater eliminates with one panel in the columns on its right. Each thread takes a few columns
// at a time through all of it, so that U is swapped in, solved for and packed without leaving the cache.
type updater struct {
	panel *panel
	first int // of the panel that is held here, or -1
	l1    *blas.Triangle
	l2    *blas.Packed
	// pivots are the rows to swap within the rank, on a grid of one row.
	pivots []uint32

	columns, u blas.Matrix
	block      func(e *blas.Engine, from, to int) // eliminate, bound once because that allocates
}

func newUpdater(arena *mem.Arena, s *Solver, width int) *updater {
	up := &updater{
		l1: blas.NewTriangle(arena, s.crew.Set, width), l2: blas.NewPacked(arena, s.crew.Set, s.A.Rows, width),
		pivots: make([]uint32, 0, width),
	}
	up.block = up.eliminate
	return up
}

// apply eliminates with a panel in some local columns: it swaps rows, solves for U and updates the rest.
// The other threads start on that while the calling one does meanwhile, if it is set.
func (s *Solver) apply(p *panel, from, to int, meanwhile func()) {
	s.grid.All.Phase("broadcast")
	s.await(p.broadcast.delivered)
	up := s.updater
	if up.columns = s.A.ColRange(from, to); from < to {
		s.grid.All.Phase("swap")
		s.markUpdate(replay.Swap, p)
		up.u = s.swapper.gatherU(p, up.columns)
		s.grid.All.Phase("update")
		s.markUpdate(replay.Update, p)
		s.updating = p
		up.hold(s, p)
	}
	s.crew.EachBlock(to-from, p.width, meanwhile, up.block)
	s.updating = nil
}

// markUpdate begins a step of a replay, unless it is part of the look-ahead, which counts as one.
func (s *Solver) markUpdate(step string, p *panel) {
	if !s.early {
		s.grid.All.Mark(step, p.first/s.NB)
	}
}

// hold packs a panel, unless that was the last one too.
func (up *updater) hold(s *Solver, p *panel) {
	if up.first == p.first {
		return
	}
	up.panel, up.first = p, p.first
	s.crew.PackTriangle(up.l1, p.l1())
	s.crew.Pack(up.l2, p.l2())
	if up.pivots = up.pivots[:0]; s.grid.P == 1 {
		for _, row := range p.pivots {
			up.pivots = append(up.pivots, uint32(row))
		}
	}
}

func (up *updater) eliminate(e *blas.Engine, from, to int) {
	for first := from; first < to; first += e.MR {
		end := min(first+e.MR, to)
		for j := first; j < end && len(up.pivots) > 0; j++ {
			e.SwapRows(up.columns.Col(j), up.first, up.pivots, up.columns.Col(min(j+1, to-1)))
		}
		e.SolveUnitLower(up.l1, up.u.ColRange(first, end))
	}
	columns := up.columns.ColRange(from, to)
	e.SubtractProduct(columns.RowRange(columns.Rows-up.panel.below(), columns.Rows), up.l2, up.u.ColRange(from, to))
}
