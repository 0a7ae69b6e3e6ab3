package summa

import (
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/shared/replay"
)

// cannon skews A and B so that each rank holds matching parts, and then passes both round a square grid:
//
//	C(i,j) += alpha · A(i, i+j+r) · B(i+j+r, j)    in round r, where X(i,j) is what began at that place
func (p *Product) cannon(*mem.Arena) func() {
	g := p.Grid
	return func() {
		left, up := g.Me.Row, g.Me.Col
		for round := range g.P {
			p.mark(replay.MoveA, round)
			p.Mover.Shift(g.InRow, p.A, left)

			p.mark(replay.MoveB, round)
			p.Mover.Shift(g.InCol, p.B, up)

			p.mark(replay.Multiply, round)
			p.Local.Gemm(p.Alpha, p.A.Local, p.B.Local, 1, p.C.Local)
			left, up = 1, 1
		}
	}
}
