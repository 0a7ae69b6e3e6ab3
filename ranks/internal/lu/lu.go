// Package lu solves A·x = b on a grid of ranks as HPL does: right-looking elimination with partial
// pivoting, on blocks dealt out in two dimensions, with panels factored ahead of the update.
//
// b is column N of the matrix, so elimination transforms it too and L need not be kept.
package lu

import (
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/team"
	"github.com/flopdeck/flopdeck/shared/replay"
)

// Options are one case of HPL.dat. The variants are numbered as there.
type Options struct {
	N, NB int
	// PFact and RFact order the leaves and the recursive levels of a panel's factorisation.
	PFact, RFact int
	// A panel is split NDiv ways until it is at most NBMin wide.
	NBMin, NDiv int
	Bcast       int
	// Depth is the number of panels that are factored ahead of the update.
	Depth             int
	Swap, SwapColumns int
}

// Solver holds one rank's part of a system, and all the memory that solving it takes.
type Solver struct {
	Options
	// A holds this rank's blocks of [A b]. The caller fills it, and Solve overwrites it.
	A          blas.Matrix
	Rows, Cols dist.Axis
	// X holds the entries of the solution for this rank's columns of A, after Solve.
	X []float64
	// Eliminated, if set, is called whenever all columns before some column have been eliminated.
	Eliminated func(columns int)

	grid      *dist.Grid
	team      *team.Team
	crew      *blas.Crew
	triangle  *blas.Triangle // for the factorisation of a panel
	updater   *updater
	panels    []panel        // those under way, used in turn
	next      int            // the panel to start
	early     bool           // set while the next panel is brought up to date
	updating  *panel         // set while the trailing matrix is updated with it
	startNext func()         // startPanel, bound once because that allocates
	requests  []comm.Request // of all panels' broadcasts
	record    []float64      // a candidate for the pivot
	swapper   swapper
	partial   []float64 // of the back substitution
}

// blocks returns the number of panels, and their width.
func (o Options) blocks() (count, width int) { return (o.N + o.NB - 1) / o.NB, max(1, min(o.NB, o.N)) }

// lookAhead returns the depth that has an effect. With one grid column and one thread,
// nobody could go on with the update while a panel is factored.
func (o Options) lookAhead(q, threads int) int {
	if count, _ := o.blocks(); q > 1 || threads > 1 {
		return min(o.Depth, count)
	}
	return 0
}

// Bytes returns about the most memory that a solver takes on a rank of a p x q grid.
func (o Options) Bytes(p, q, threads int) float64 {
	_, width := o.blocks()
	rows, cols := float64(dist.Axis{Block: o.NB, Parts: p}.Count(o.N)), float64(dist.Axis{Block: o.NB, Parts: q}.Count(o.N+1))
	extra := float64(o.lookAhead(q, threads)+2) * (rows + float64(width)) // the panels under way, and one packed
	if p > 1 {
		extra += cols
	}
	return 8 * (rows*cols + extra*float64(width))
}

// New allocates a solver. Every rank of the grid must call it, and then Solve.
func New(arena *mem.Arena, set *kernel.Set, threads *team.Team, grid *dist.Grid, o Options) *Solver {
	s := &Solver{Options: o, grid: grid, team: threads}
	s.Rows, s.Cols = grid.Axes(o.NB, grid.Me)
	s.A = blas.New(arena, s.Rows.Count(o.N), s.Cols.Count(o.N+1))
	s.X, s.partial = mem.Make[float64](arena, s.Cols.Count(o.N)), mem.Make[float64](arena, s.A.Rows)

	_, width := o.blocks()
	s.crew, s.triangle = blas.NewCrew(arena, set, threads, blas.Limits{Triangle: width}), blas.NewTriangle(arena, set, width)
	s.crew.Report(func(float64) { s.pollBroadcasts() })
	s.record, s.startNext, s.updater = make([]float64, recordHead+width), s.startPanel, newUpdater(arena, s, width)
	s.panels = make([]panel, o.lookAhead(grid.Q, threads.Size())+1)
	stage := 2 * grid.Q // the most transfers that run at once
	s.requests = make([]comm.Request, len(s.panels)*stage)
	for i := range s.panels {
		s.panels[i] = panel{
			buffer:    mem.Make[float64](arena, panelSize(s.A.Rows+width, width)),
			broadcast: newBroadcast(grid.InRow, s.requests[i*stage:][:stage]),
		}
	}
	s.swapper = newSwapper(arena, s, width)
	return s
}

// Solve factors the matrix and substitutes back.
func (s *Solver) Solve() {
	count, _ := s.blocks()
	all := s.grid.All
	all.Mark(replay.HPLScene, all.Rank(), s.grid.P, s.grid.Q, s.N, s.NB, s.Bcast, len(s.panels)-1)
	s.Eliminate(count)
	all.Phase("substitute")
	all.Mark(replay.Substitute)
	s.substitute()
	all.Mark(replay.End)
}

// Eliminate does the work of the first so many panels, including their update of all other columns.
func (s *Solver) Eliminate(panels int) {
	count, _ := s.blocks()
	count, depth := min(count, panels), len(s.panels)-1
	s.updater.first = -1
	for k := range count + depth {
		var meanwhile func()
		if k < count {
			s.preparePanel(k, depth)
			if s.team.Size() > 1 && depth > 0 && k >= depth {
				meanwhile = s.startNext
			} else {
				s.startNext()
			}
		}
		if k >= depth {
			p := s.panel(k - depth)
			s.apply(p, s.Cols.Count(min(min(k+1, count)*s.NB, s.N)), s.A.Cols, meanwhile)
			s.grid.All.Mark(replay.Eliminated, k-depth)
			if s.Eliminated != nil {
				s.Eliminated(p.first + p.width)
			}
		}
	}
	for i := range s.panels {
		s.await(s.panels[i].broadcast.finished)
	}
}

func (s *Solver) panel(k int) *panel { return &s.panels[k%len(s.panels)] }

// preparePanel makes panel k the next one, and has its owners bring it up to date.
func (s *Solver) preparePanel(k, depth int) {
	p := s.panel(k)
	s.next = k
	s.grid.All.Phase("broadcast")
	s.await(p.broadcast.finished)
	p.place(k*s.NB, min(s.NB, s.N-k*s.NB), s.A.Rows-s.Rows.Count(min((k+1)*s.NB, s.N)))
	if s.Cols.Owns(p.first) {
		column := s.Cols.Count(p.first)
		s.early = true
		s.grid.All.Mark(replay.LookAhead, k)
		for pending := max(0, k-depth); pending < k; pending++ {
			s.apply(s.panel(pending), column, column+p.width, nil)
		}
		s.early = false
		s.grid.All.Mark(replay.Pause)
	}
}

// startPanel has the owners of the next panel factor it, and starts its broadcast.
func (s *Solver) startPanel() {
	p := s.panel(s.next)
	if s.Cols.Owns(p.first) {
		s.grid.All.Phase("factor")
		s.grid.All.Mark(replay.Factor, s.next)
		s.factorPanel(p)
		s.grid.All.Mark(replay.Broadcast, s.next)
	}
	s.grid.All.Phase("broadcast")
	p.broadcast.start(p.message, s.Bcast, s.Cols.Owner(p.first), s.next)
	s.grid.All.Phase("update")
	if s.updating != nil {
		s.markUpdate(replay.Update, s.updating)
	} else {
		s.grid.All.Mark(replay.Pause)
	}
}

// pollBroadcasts keeps the panels moving during a computation.
func (s *Solver) pollBroadcasts() {
	for i := range s.panels {
		s.panels[i].broadcast.poll()
	}
}

// await moves all broadcasts on until a condition holds, because another rank may be waiting for any of them.
func (s *Solver) await(condition func() bool) {
	for !condition() {
		s.grid.InRow.Waitany(s.requests)
		for i := range s.panels {
			s.panels[i].broadcast.advance()
		}
	}
}
