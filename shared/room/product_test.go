package room

import (
	"math"
	"testing"
)

func TestEveryClassHasAProductWithinTheBudgets(t *testing.T) {
	for ranks := 1; ranks <= MostStudents; ranks++ {
		p := NewProduct(ranks, BlockSide, 0)
		block, tile := p.Block(ranks-1), p.Tile(ranks-1)
		rows, cols := p.PictureSize()
		switch {
		case p.Ranks() != ranks || p.P > p.Q || p.Panels() < 4 || p.K%p.NB != 0:
			t.Errorf("%d ranks get %+v", ranks, p)
		case block.Top+block.Rows != p.N || block.Left+block.Cols != p.N || tile.Top+tile.Rows != rows || tile.Left+tile.Cols != cols:
			t.Errorf("the last of %d ranks has %+v and %+v, which are not in the corner", ranks, block, tile)
		case block.Rows*block.Cols > BlockSide*BlockSide || 8*p.N*p.K*(p.P+p.Q-2) > trafficBudget:
			t.Errorf("%+v is too much for %d ranks", p, ranks)
		case 4*max(8*block.Rows, tile.Rows*tile.Cols)/3 > LargestMessage-100: // in base64
			t.Errorf("the reports of %d ranks do not fit a message", ranks)
		}
	}
}

func TestOneWrongEntryFailsABlock(t *testing.T) {
	p := NewProduct(6, 40, 0xbeef)
	for rank := range p.Ranks() {
		block := p.Block(rank)
		c, a, b := make([]float64, block.Rows*block.Cols), make([]float64, block.Rows), make([]float64, block.Cols)
		for l := range p.K {
			p.ColumnOfA(a, block.Top, l)
			p.RowOfB(b, block.Left, l)
			for i := range c {
				c[i] += a[i/block.Cols] * b[i%block.Cols]
			}
		}
		passes := func(as int, damage float64) bool {
			sums, x := make([]float64, block.Rows), p.Weights(as)
			for i, entry := range c {
				if i == 101*rank {
					entry += damage
				}
				sums[i/block.Cols] += entry * x[i%block.Cols]
			}
			return p.Residual(as, sums) < Threshold
		}
		if !passes(rank, 0) {
			t.Errorf("the block of rank %d fails", rank)
		}
		for _, damage := range []float64{1e-7, math.NaN(), math.Inf(-1)} {
			if passes(rank, damage) {
				t.Errorf("the block of rank %d passes with an entry off by %g", rank, damage)
			}
		}
		if passes((rank+1)%p.Ranks(), 0) || p.Residual(rank, nil) < Threshold {
			t.Errorf("the block of rank %d passes as another's, or without sums", rank)
		}
	}
}
