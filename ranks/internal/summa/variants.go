package summa

import (
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared/replay"
)

// A panel's name ends in its distribution, and has a T if it is held transposed.

// stationaryC adds up outer products: C[MC,MR] += alpha · A1[MC,*] · B1[*,MR].
func (p *Product) stationaryC(arena *mem.Arena) func() {
	m, n, k := p.shape()
	nb := min(p.NB, k)
	aBuffer := dist.New[dist.MC, dist.Star](arena, p.Grid, m, nb)
	bBuffer := dist.New[dist.MR, dist.Star](arena, p.Grid, n, nb)
	turned := dist.New[dist.MR, dist.MC](arena, p.Grid, n, nb+p.Grid.P)
	return func() {
		for i := 0; i < k; i += nb {
			w := min(nb, k-i)
			a1MCStar, b1TMRStar := aBuffer.View(0, 0, m, w), bBuffer.View(0, 0, n, w)

			p.Grid.All.Mark(replay.MoveA, i)
			p.Mover.GatherMCStar(a1MCStar, p.A.View(0, i, m, w))
			p.after(GatherA, w)
			p.Grid.All.Mark(replay.MoveB, i)
			p.Mover.GatherMRStar(b1TMRStar, dist.Transpose(p.Local.Engine, turned, p.B.View(i, 0, w, n)))
			p.after(GatherB, w)
			p.Grid.All.Mark(replay.Multiply, i)
			p.Local.Product(p.Alpha, blas.Plain(a1MCStar.Local), blas.Plain(b1TMRStar.Local), 1, p.C.Local)
			p.after(Multiply, w)
		}
	}
}

// stationaryA finishes C by columns: C1[MC,MR] += the sum over grid columns of alpha · A[MC,MR] · B1[MR,*].
func (p *Product) stationaryA(arena *mem.Arena) func() {
	m, n, k := p.shape()
	nb := min(p.NB, n)
	dealt := dist.New[dist.VR, dist.Star](arena, p.Grid, k, nb)
	bBuffer := dist.New[dist.MR, dist.Star](arena, p.Grid, k, nb)
	sums := dist.New[dist.MC, dist.Star](arena, p.Grid, m, nb)
	return func() {
		for j := 0; j < n; j += nb {
			w := min(nb, n-j)
			b1VRStar, b1MRStar, d1MCStar := dealt.View(0, 0, k, w), bBuffer.View(0, 0, k, w), sums.View(0, 0, m, w)

			p.Grid.All.Mark(replay.MoveB, j)
			p.Mover.DealVRStar(b1VRStar, p.B.View(0, j, k, w))
			p.Mover.WidenVRStar(b1MRStar, b1VRStar)
			p.Grid.All.Mark(replay.Multiply, j)
			p.Local.Gemm(p.Alpha, p.A.Local, b1MRStar.Local, 0, d1MCStar.Local)
			p.Grid.All.Mark(replay.SumC, j)
			p.Mover.SumMCStar(p.C.View(0, j, m, w), d1MCStar)
		}
	}
}

// stationaryB finishes C by rows: C1[MC,MR] += the sum over grid rows of alpha · A1[*,MC] · B[MC,MR].
func (p *Product) stationaryB(arena *mem.Arena) func() {
	m, n, k := p.shape()
	nb := min(p.NB, m)
	dealt := dist.New[dist.Star, dist.VC](arena, p.Grid, nb, k)
	aBuffer := dist.New[dist.Star, dist.MC](arena, p.Grid, nb, k)
	sums := dist.New[dist.Star, dist.MR](arena, p.Grid, nb, n)
	return func() {
		for i := 0; i < m; i += nb {
			h := min(nb, m-i)
			a1StarVC, a1StarMC, d1StarMR := dealt.View(0, 0, h, k), aBuffer.View(0, 0, h, k), sums.View(0, 0, h, n)

			p.Grid.All.Mark(replay.MoveA, i)
			p.Mover.DealStarVC(a1StarVC, p.A.View(i, 0, h, k))
			p.Mover.WidenStarVC(a1StarMC, a1StarVC)
			p.Grid.All.Mark(replay.Multiply, i)
			p.Local.Gemm(p.Alpha, a1StarMC.Local, p.B.Local, 0, d1StarMR.Local)
			p.Grid.All.Mark(replay.SumC, i)
			p.Mover.SumStarMR(p.C.View(i, 0, h, n), d1StarMR)
		}
	}
}

const (
	// DotTile is the side of the tiles of C that dot forms.
	DotTile = 2000
	// DotDepth is how much of k each rank takes at a time. Taking all of it, as Elemental does,
	// would need a second copy of A and B.
	DotDepth = 256
)

// dot splits the inner dimension: C11[MC,MR] += the sum over all ranks of alpha · A1[*,VC] · B1[VC,*].
func (p *Product) dot(arena *mem.Arena) func() {
	m, n, k := p.shape()
	height, width, depth := min(DotTile, m), min(DotTile, n), min(DotDepth*p.Grid.All.Size(), k)
	aBuffer := dist.New[dist.Star, dist.VC](arena, p.Grid, height, depth)
	bBuffer := dist.New[dist.VC, dist.Star](arena, p.Grid, depth, width)
	sums := dist.New[dist.Star, dist.Star](arena, p.Grid, height, width)
	return func() {
		for i := 0; i < m; i += height {
			for j := 0; j < n; j += width {
				h, w := min(height, m-i), min(width, n-j)
				d11StarStar := sums.View(0, 0, h, w)
				for l, beta := 0, 0.0; l < k; l, beta = l+depth, 1 {
					d := min(depth, k-l)
					a1StarVC, b1VCStar := aBuffer.View(0, 0, h, d), bBuffer.View(0, 0, d, w)

					p.Grid.All.Mark(replay.MoveA, i, j, h, w, l, d)
					p.Mover.DealStarVC(a1StarVC, p.A.View(i, l, h, d))
					p.Grid.All.Mark(replay.MoveB, i, j, h, w, l, d)
					p.Mover.DealVCStar(b1VCStar, p.B.View(l, j, d, w))
					p.Grid.All.Mark(replay.Multiply, i, j, h, w, l, d)
					p.Local.Gemm(p.Alpha, a1StarVC.Local, b1VCStar.Local, beta, d11StarStar.Local)
				}
				p.Grid.All.Mark(replay.SumC, i, j, h, w)
				p.Mover.SumStarStar(p.C.View(i, j, h, w), d11StarStar)
			}
		}
	}
}

// cannon skews A and B so that each rank holds matching parts, and then passes both round the grid.
func (p *Product) cannon(*mem.Arena) func() {
	g := p.Grid
	return func() {
		left, up := g.Me.Row, g.Me.Col
		for round := range g.P {
			g.All.Mark(replay.MoveA, round)
			p.Mover.Shift(g.InRow, p.A, left)
			g.All.Mark(replay.MoveB, round)
			p.Mover.Shift(g.InCol, p.B, up)
			g.All.Mark(replay.Multiply, round)
			p.Local.Gemm(p.Alpha, p.A.Local, p.B.Local, 1, p.C.Local)
			left, up = 1, 1
		}
	}
}
