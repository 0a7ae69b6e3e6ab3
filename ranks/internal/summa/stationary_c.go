package summa

import (
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared/replay"
)

// stationaryC adds up outer products:
//
//	C[MC,MR] += alpha · A1[MC,*] · B1[*,MR]    for each panel A1 of A's columns, and B1 of B's rows
//
// It moves A and B, and suits a C that is the largest of the three.
func (p *Product) stationaryC(arena *mem.Arena) func() {
	m, n, k := p.shape()
	nb := min(p.NB, k)
	mcStar := dist.New[dist.MC, dist.Star](arena, p.Grid, m, nb)
	mrStar := dist.New[dist.MR, dist.Star](arena, p.Grid, n, nb)
	turned := dist.NewTransposeBuffer(arena, p.Grid, nb, n)
	return func() {
		for from, to := range panels(k, nb) {
			a1, b1, width := p.A.ColRange(from, to), p.B.RowRange(from, to), to-from
			a1MCStar, b1TMRStar := mcStar.ColRange(0, width), mrStar.ColRange(0, width)

			p.mark(replay.MoveA, from)
			p.Mover.GatherMCStar(a1MCStar, a1)
			p.after(GatherA, width)

			p.mark(replay.MoveB, from)
			p.Mover.GatherMRStar(b1TMRStar, dist.Transpose(p.Local.Engine, turned, b1))
			p.after(GatherB, width)

			p.mark(replay.Multiply, from)
			p.Local.Product(p.Alpha, blas.Plain(a1MCStar.Local), blas.Plain(b1TMRStar.Local), 1, p.C.Local)
			p.after(Multiply, width)
		}
	}
}

// after keeps what the caller does between the phases out of a replay's steps.
func (p *Product) after(phase Phase, width int) {
	p.mark(replay.Pause)
	p.After(phase, width)
}
