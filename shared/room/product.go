package room

import (
	"math"
	"math/rand/v2"

	"github.com/flopdeck/flopdeck/shared"
)

// Product is C = A·B, where C is N x N and the inner dimension is K. Each rank of the grid holds one block of C.
//
// A and B are chosen so that C is a picture. Each pair of columns of A, with its pair of rows of B, adds a plane wave,
// cos(uy + vx) = cos uy · cos vx − sin uy · sin vx. The waves come from all directions, and add up to rings.
type Product struct {
	shared.Grid
	N  int `json:"n"`
	K  int `json:"k"`
	NB int `json:"nb"`
	// Seed places the centre of the rings, and chooses the weights of the check.
	Seed uint32 `json:"seed"`
}

const (
	// BlockSide is the side of a square as large as the largest block: 8 MiB, and at most 1.1 GFlop.
	BlockSide = 1024
	// trafficBudget bounds the bytes of all panels together, as the whole class shares one wireless network.
	trafficBudget = 24 << 20
	leastDepth    = 64
	mostDepth     = 512

	pictureSide = 192
	// waveNumber gives about six rings between the centre and an edge.
	waveNumber = 72

	// Threshold is the pass mark of a residual.
	Threshold = 16.0
)

// NewProduct returns the product for so many ranks, on the squarest grid that has a place for each.
// A block has at most side² entries.
func NewProduct(ranks, side int, seed uint32) Product {
	p := Product{Grid: shared.SquarestGrid(ranks), Seed: seed}
	entries := trafficBudget / 8 / max(p.P+p.Q-2, 1) // of A, and of B
	p.N = max(min(int(float64(side)*math.Sqrt(float64(ranks))), entries/leastDepth)/ranks, 1) * ranks
	p.K = min(entries/p.N, mostDepth) / leastDepth * leastDepth
	p.NB = max(p.K/8, 16)
	return p
}

// Solo returns the small product by which a device measures its own rate.
func (p Product) Solo() Product {
	const side = 256
	return Product{Grid: shared.Grid{P: 1, Q: 1}, N: side, K: side, NB: side, Seed: p.Seed}
}

// Ranks returns the size of the grid.
func (p Product) Ranks() int { return p.P * p.Q }

// Panels returns the number of SUMMA's steps.
func (p Product) Panels() int { return p.K / p.NB }

// Flops returns the operations of the whole product.
func (p Product) Flops() float64 { return 2 * float64(p.N) * float64(p.N) * float64(p.K) }

// Block is a rectangle of a matrix, or of the picture.
type Block struct{ Top, Left, Rows, Cols int }

func (p Product) share(rank, side int) Block {
	rows, cols := side/p.P, side/p.Q
	return Block{Top: rank / p.Q * rows, Left: rank % p.Q * cols, Rows: rows, Cols: cols}
}

// Block returns a rank's part of C.
func (p Product) Block(rank int) Block { return p.share(rank, p.N) }

// Tile returns a rank's part of the picture.
func (p Product) Tile(rank int) Block { return p.share(rank, pictureSide) }

// PictureSize returns the height and the width of all tiles together.
func (p Product) PictureSize() (rows, cols int) {
	tile := p.Tile(0)
	return p.P * tile.Rows, p.Q * tile.Cols
}

// Shade returns how a picture shows an entry of C after some panels.
func (p Product) Shade(entry float64, panels int) byte {
	const contrast = 6 // the outer rings are faint
	waves := float64(panels*p.NB) / 2
	return byte(128 + 127*math.Tanh(contrast*entry/waves))
}

// ColumnOfA fills dst with column l of A, from row top down.
func (p Product) ColumnOfA(dst []float64, top, l int) {
	p.wave(dst, top, l, math.Sin(p.direction(l)), byte(p.Seed))
}

// RowOfB fills dst with row l of B, from column left on.
func (p Product) RowOfB(dst []float64, left, l int) {
	p.wave(dst, left, l, -math.Cos(p.direction(l)), byte(p.Seed>>8))
}

func (p Product) direction(l int) float64 { return math.Pi * float64(l/2) / float64(p.K/2) }

// wave rounds its frequency and fuses no operations, so that every CPU takes the sine of the same angle.
func (p Product) wave(dst []float64, first, l int, slope float64, offset byte) {
	frequency, centre := math.Round(waveNumber*slope*0x1p20)/0x1p20, p.N*(3*256+2*int(offset))/(8*256)
	shape := [2]func(float64) float64{math.Cos, math.Sin}[l%2]
	for i := range dst {
		dst[i] = shape(frequency * float64(first+i-centre) / float64(p.N))
	}
}

// Weights returns the random vector x of a rank's check. None is small, so that no entry of C goes unseen.
func (p Product) Weights(rank int) []float64 {
	random, x := rand.New(rand.NewPCG(uint64(p.Seed), uint64(rank))), make([]float64, p.Block(rank).Cols)
	for j := range x {
		x[j] = 0.5 + random.Float64()/2
	}
	return x
}

// Residual judges a rank's block by its sums, which are the block times the weights x and must equal A·(B·x).
// It returns their largest error, in roundings of the largest sum that could occur. Those add up as the root of their number.
func (p Product) Residual(rank int, sums []float64) float64 {
	block, x := p.Block(rank), p.Weights(rank)
	if len(sums) != block.Rows {
		return math.Inf(1)
	}
	want, column, row := make([]float64, block.Rows), make([]float64, block.Rows), make([]float64, block.Cols)
	for l := range p.K {
		p.ColumnOfA(column, block.Top, l)
		p.RowOfB(row, block.Left, l)
		bx := 0.0
		for j := range row {
			bx += row[j] * x[j]
		}
		for i := range column {
			want[i] += column[i] * bx
		}
	}
	worst := 0.0
	for i := range want {
		worst = max(worst, math.Abs(sums[i]-want[i])) // which keeps a NaN
	}
	return worst / (0x1p-53 * float64(p.K*block.Cols) * math.Sqrt(float64(block.Cols)))
}
