package summa

import (
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared/replay"
)

const (
	// DotTile is the side of the tiles of C that dot forms.
	DotTile = 2000
	// DotDepth is how much of k each rank takes at a time. Taking all of it, as Elemental does,
	// would need a second copy of A and B.
	DotDepth = 256
)

// dot splits the inner dimension:
//
//	C11[MC,MR] += Σ alpha · A1[*,VC] · B1[VC,*]    summed over all ranks, for each tile C11
//
// It suits a C that is small beside both A and B.
func (p *Product) dot(arena *mem.Arena) func() {
	m, n, k := p.shape()
	height, width, depth := min(DotTile, m), min(DotTile, n), min(DotDepth*p.Grid.All.Size(), k)
	starVC := dist.New[dist.Star, dist.VC](arena, p.Grid, height, depth)
	vcStar := dist.New[dist.VC, dist.Star](arena, p.Grid, depth, width)
	starStar := dist.New[dist.Star, dist.Star](arena, p.Grid, height, width)
	tile := func(i, j, h, w int) {
		c11 := p.C.View(i, j, h, w)
		d11StarStar, beta := starStar.Like(c11), 0.0
		for from, to := range panels(k, depth) {
			a1, b1 := p.A.View(i, from, h, to-from), p.B.View(from, j, to-from, w)
			a1StarVC, b1VCStar := starVC.Like(a1), vcStar.Like(b1)

			p.mark(replay.MoveA, i, j, h, w, from, to-from)
			p.Mover.DealStarVC(a1StarVC, a1)

			p.mark(replay.MoveB, i, j, h, w, from, to-from)
			p.Mover.DealVCStar(b1VCStar, b1)

			p.mark(replay.Multiply, i, j, h, w, from, to-from)
			p.Local.Gemm(p.Alpha, a1StarVC.Local, b1VCStar.Local, beta, d11StarStar.Local)
			beta = 1
		}
		p.mark(replay.SumC, i, j, h, w)
		p.Mover.SumStarStar(c11, d11StarStar)
	}
	return func() {
		for top, bottom := range panels(m, height) {
			for left, right := range panels(n, width) {
				tile(top, left, bottom-top, right-left)
			}
		}
	}
}
