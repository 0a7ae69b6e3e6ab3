package summa

import (
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared/replay"
)

// stationaryA finishes C by columns:
//
//	C1[MC,MR] += Σ alpha · A[MC,MR] · B1[MR,*]    summed over each grid row, for each panel of B's and C's columns
//
// It moves B and C, and suits an A that is the largest of the three.
func (p *Product) stationaryA(arena *mem.Arena) func() {
	m, n, k := p.shape()
	nb := min(p.NB, n)
	vrStar := dist.New[dist.VR, dist.Star](arena, p.Grid, k, nb)
	mrStar := dist.New[dist.MR, dist.Star](arena, p.Grid, k, nb)
	mcStar := dist.New[dist.MC, dist.Star](arena, p.Grid, m, nb)
	return func() {
		for from, to := range panels(n, nb) {
			b1, c1 := p.B.ColRange(from, to), p.C.ColRange(from, to)
			b1VRStar, b1MRStar, d1MCStar := vrStar.Like(b1), mrStar.Like(b1), mcStar.Like(c1)

			p.mark(replay.MoveB, from)
			p.Mover.DealVRStar(b1VRStar, b1)
			p.Mover.WidenVRStar(b1MRStar, b1VRStar)

			p.mark(replay.Multiply, from)
			p.Local.Gemm(p.Alpha, p.A.Local, b1MRStar.Local, 0, d1MCStar.Local)

			p.mark(replay.SumC, from)
			p.Mover.SumMCStar(c1, d1MCStar)
		}
	}
}
