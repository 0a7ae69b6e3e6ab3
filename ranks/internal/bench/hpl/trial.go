package hpl

import (
	"math"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/lu"
	"github.com/flopdeck/flopdeck/shared"
)

// A trial predicts the rate of a solve from a part of it.
//
// With m columns left, a flop takes about a + b/m seconds: the update does m² work for each column,
// and panels, swaps and messages do m. Over a solve of order N that averages a + b/(2N/3). So a short
// stretch around the point where two thirds are left runs at the rate of the whole, while a small
// solve would overrate narrow blocks. Where even that stretch takes too long, a bare update gives a,
// and then the stretch of a smaller order gives b.
type trial struct {
	// base is the case that is tuned.
	base lu.Options
	// order is that of the solve that is sampled, at most base.N, and span the fewest columns that are timed.
	order, span int
}

// shortestSpan and leastOrder keep a probe long enough to be timed.
const shortestSpan, leastOrder = 128, 192

// trialWithin returns the most faithful trial that is expected to take about so many seconds for a choice.
func trialWithin(m bench.Machine, base lu.Options, c choice, seconds float64) trial {
	fits := func(order, span int) bool {
		// The bare update does not shrink with the order, so it may not crowd out the panels.
		eliminating, updating := trial{base, order, span}.probe(c).expected(m)
		return eliminating+min(updating, seconds/2) <= seconds
	}
	if fits(base.N, shortestSpan) {
		return trial{base, base.N, max(shortestSpan, bench.Largest(base.N, func(span int) bool { return fits(base.N, span) }))}
	}
	order := bench.Largest(base.N, func(order int) bool { return fits(order, shortestSpan) })
	return trial{base, min(max(order, leastOrder), base.N), shortestSpan}
}

// probe returns the stretch that stands for the sampled solve, or that solve if it is little longer.
func (t trial) probe(c choice) probe {
	// The first panel fills the pipeline, and those after the clock stops keep it full. Whole turns
	// of the grid's columns give each rank the same number of panels to factor.
	turn := c.nb * c.grid.Q
	p := probe{Options: t.base, grid: c.grid, skipped: 1, timed: (t.span + turn - 1) / turn * c.grid.Q}
	p.NB, p.Bcast, p.panels = c.nb, c.bcast, p.skipped+p.timed
	if c.grid.Q > 1 {
		p.panels += min(p.Depth, t.order)
	}
	// Dropping whole blocks leaves the ranks as unevenly loaded as they are in the solve.
	dropped := (t.order/3 - p.skipped*c.nb - p.timed*c.nb/2 + c.nb/2) / c.nb * c.nb
	if p.N = t.order - dropped; dropped < 0 || p.panels > p.N*2/3/c.nb {
		p.N, p.skipped, p.panels = t.order, 0, (t.order+c.nb-1)/c.nb
		p.timed = p.panels
	}
	if t.order < t.base.N {
		// A rank's share of the real matrix, in whole tiles of any kernel. A smaller one would stay in the
		// caches and flatter narrow blocks, and the largest has left them.
		const tiles, most = 96, 22
		p.side = tiles * min(max(int(float64(t.base.N*2/3)/math.Sqrt(float64(ranksOf(c.grid))))/tiles, 2), most)
	}
	return p
}

func ranksOf(g shared.Grid) int { return g.P * g.Q }

// predict returns the GFlop/s of the full solve, from the times of a probe.
func (t trial) predict(p probe, l laps) float64 {
	n := float64(max(t.base.N, 1))
	cost := max(l.timed, 1e-9) / max(p.flops(p.skipped, p.skipped+p.timed), 1) // of a flop
	filling := max(l.skipped-cost*p.flops(0, p.skipped), 0)
	if p.side > 0 {
		bare := min(l.update/(p.updateFlops()*float64(ranksOf(p.grid))), cost)
		cost = bare + (cost-bare)*float64(t.order)/n
	}
	// A solve also waits once for its pipeline to fill, in proportion to the height of the first panel.
	cost += filling * n / float64(max(p.N, 1)) / max(Flops(t.base.N), 1)
	return 1e-9 / cost
}
