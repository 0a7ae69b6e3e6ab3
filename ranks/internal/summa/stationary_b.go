package summa

import (
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared/replay"
)

// stationaryB finishes C by rows:
//
//	C1[MC,MR] += Σ alpha · A1[*,MC] · B[MC,MR]    summed over each grid column, for each panel of A's and C's rows
//
// It moves A and C, and suits a B that is the largest of the three. It mirrors stationaryA in every
// distribution and call, so one body for both would hide either equation.
func (p *Product) stationaryB(arena *mem.Arena) func() {
	m, n, k := p.shape()
	nb := min(p.NB, m)
	starVC := dist.New[dist.Star, dist.VC](arena, p.Grid, nb, k)
	starMC := dist.New[dist.Star, dist.MC](arena, p.Grid, nb, k)
	starMR := dist.New[dist.Star, dist.MR](arena, p.Grid, nb, n)
	return func() {
		for from, to := range panels(m, nb) {
			a1, c1 := p.A.RowRange(from, to), p.C.RowRange(from, to)
			a1StarVC, a1StarMC, d1StarMR := starVC.Like(a1), starMC.Like(a1), starMR.Like(c1)

			p.mark(replay.MoveA, from)
			p.Mover.DealStarVC(a1StarVC, a1)
			p.Mover.WidenStarVC(a1StarMC, a1StarVC)

			p.mark(replay.Multiply, from)
			p.Local.Gemm(p.Alpha, a1StarMC.Local, p.B.Local, 0, d1StarMR.Local)

			p.mark(replay.SumC, from)
			p.Mover.SumStarMR(c1, d1StarMR)
		}
	}
}
