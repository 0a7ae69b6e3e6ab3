package summa

import (
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared/replay"
)

// transit holds A1[MC,*] and the transpose of B1[*,MR] for one step, on their way.
type transit struct {
	a      *dist.Gathering[dist.MC, dist.MR]
	bT     *dist.Gathering[dist.MR, dist.MC]
	turned dist.Matrix[dist.MR, dist.MC]
	// b1 is whole already on a grid of one row.
	b1 Matrix
}

// overlapped is stationary C with the next step's panels gathered during each product.
func (p *Product) overlapped(arena *mem.Arena) func() {
	m, n, k := p.shape()
	g, nb := p.Grid, min(p.NB, k)
	var steps [2]transit
	for i := range steps {
		steps[i].a = dist.NewGathering[dist.MC, dist.MR](arena, g, g.InRow, m, nb)
		if g.P > 1 {
			steps[i].bT = dist.NewGathering[dist.MR, dist.MC](arena, g, g.InCol, n, nb)
			steps[i].turned = dist.NewTransposeBuffer(arena, g, nb, n)
		}
	}
	now, next := &steps[0], &steps[1]
	start := func(from int) {
		to := min(from+nb, k)
		p.mark(replay.MoveA, from)
		next.a.Start(p.A.ColRange(from, to))
		if next.b1 = p.B.RowRange(from, to); g.P > 1 {
			p.mark(replay.MoveB, from)
			next.bT.Start(dist.Transpose(p.Local.Engine, next.turned, next.b1))
		}
		p.mark(replay.Pause)
	}
	p.Local.Report(func(flops float64) {
		if next.a.Poll(); g.P > 1 {
			next.bT.Poll()
		}
		p.progress(flops)
	})
	return func() {
		start(0)
		beta := p.Beta
		for from, to := range panels(k, nb) {
			now, next = next, now
			a1MCStar, b1TMRStar := now.a.Wait(), blas.Transposed(now.b1.Local)
			if g.P > 1 {
				b1TMRStar = now.bT.Wait()
			}
			if to < k {
				start(to)
			}
			p.mark(replay.Multiply, from)
			p.Local.Product(p.Alpha, a1MCStar, b1TMRStar, beta, p.C.Local)
			beta = 1
			p.mark(replay.Pause)
		}
	}
}
