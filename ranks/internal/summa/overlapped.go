package summa

import (
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared/replay"
)

// panels are A1[MC,*] and the transpose of B1[*,MR] for one step, on their way.
type panels struct {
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
	var steps [2]panels
	for i := range steps {
		steps[i].a = dist.NewGathering[dist.MC, dist.MR](arena, g, g.InRow, m, nb)
		if g.P > 1 {
			steps[i].bT = dist.NewGathering[dist.MR, dist.MC](arena, g, g.InCol, n, nb)
			steps[i].turned = dist.New[dist.MR, dist.MC](arena, g, n, nb+g.P)
		}
	}
	now, next := &steps[0], &steps[1]
	start := func(i int) {
		w := min(nb, k-i)
		g.All.Mark(replay.MoveA, i)
		next.a.Start(p.A.View(0, i, m, w))
		if next.b1 = p.B.View(i, 0, w, n); g.P > 1 {
			g.All.Mark(replay.MoveB, i)
			next.bT.Start(dist.Transpose(p.Local.Engine, next.turned, next.b1))
		}
		g.All.Mark(replay.Pause)
	}
	p.Local.Report(func(flops float64) {
		if next.a.Poll(); g.P > 1 {
			next.bT.Poll()
		}
		p.progress(flops)
	})
	return func() {
		start(0)
		for i, beta := 0, p.Beta; i < k; i, beta = i+nb, 1 {
			now, next = next, now
			a1MCStar, b1TMRStar := now.a.Wait(), blas.Transposed(now.b1.Local)
			if g.P > 1 {
				b1TMRStar = now.bT.Wait()
			}
			if i+nb < k {
				start(i + nb)
			}
			g.All.Mark(replay.Multiply, i)
			p.Local.Product(p.Alpha, a1MCStar, b1TMRStar, beta, p.C.Local)
			g.All.Mark(replay.Pause)
		}
	}
}
