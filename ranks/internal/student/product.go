package student

import (
	"math"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/summa"
	"github.com/flopdeck/flopdeck/shared/room"
)

// moverSide spares a phone's memory: a mover holds a square of this side, which is more than any column.
const moverSide = 256

// solo measures the device's rate, with no message to wait for.
func (r *rank) solo() {
	var arena mem.Arena
	defer arena.Release()
	p := r.Product.Solo()
	a, b, c := blas.New(&arena, p.N, p.K), blas.New(&arena, p.K, p.N), blas.New(&arena, p.N, p.N)
	whole := dist.Axis{Block: 1, Parts: 1}
	fill(p, 0, a, b, whole, whole)
	crew := blas.NewCrew(&arena, kernel.Best(), nil, blas.Limits{Rows: p.N, Depth: p.K})
	multiply := func() { crew.Gemm(1, a, b, 0, c) }
	r.world.Barrier()   // others may still be timing messages through a machine that this rank shares
	repeat(1, multiply) // a browser optimises code once that has run for a while
	timing := repeat(math.MaxInt, multiply)
	r.report(room.Report{Solo: &timing, Sums: sums(p, 0, c)})
}

// multiply is SUMMA. Its phases do not overlap, as a browser lets no message in while the rank computes.
func (r *rank) multiply() {
	var arena mem.Arena
	defer arena.Release()
	defer r.world.ReleaseBuffers()
	p := r.Product
	grid := dist.NewGrid(r.world, p.Grid, r.Rank, false)
	product := summa.Product{
		Alpha: 1, NB: p.NB, Grid: grid, Mover: dist.NewMover(&arena, grid, moverSide),
		Local: blas.NewCrew(&arena, kernel.Best(), nil, blas.Limits{Rows: p.N / p.P, Depth: p.NB}),
		A:     dist.New[dist.MC, dist.MR](&arena, grid, p.N, p.K),
		B:     dist.New[dist.MC, dist.MR](&arena, grid, p.K, p.N),
		C:     dist.New[dist.MC, dist.MR](&arena, grid, p.N, p.N),
	}
	rows, cols := grid.Axes(1, grid.Me)
	fill(p, r.Rank, product.A.Local, product.B.Local, rows, cols)
	panels := 0
	product.After = func(phase summa.Phase, _ int) {
		if phase == summa.Multiply {
			panels++
			r.report(room.Report{Panel: panels, Tile: tile(p, product.C.Local, panels)})
		}
	}
	run := product.Prepare(&arena, summa.StationaryC)
	r.world.Barrier()
	start := time.Now()
	run()
	r.world.Barrier()
	timing := room.Timing{Count: 1, Seconds: time.Since(start).Seconds()}
	r.report(room.Report{Block: &timing, Sums: sums(p, r.Rank, product.C.Local)})
}

// fill makes a rank's parts of A and B. SUMMA deals the inner index in turn. How the rows and columns of C
// are numbered does not matter to it, so they are numbered such that each rank's lie side by side.
func fill(p room.Product, rank int, a, b blas.Matrix, rows, cols dist.Axis) {
	block := p.Block(rank)
	for l := range a.Cols {
		p.ColumnOfA(a.Col(l), block.Top, cols.Global(l))
	}
	row := make([]float64, b.Cols)
	for l := range b.Rows {
		p.RowOfB(row, block.Left, rows.Global(l))
		for j, entry := range row {
			*b.At(l, j) = entry
		}
	}
}

// sums returns what the server checks a block by.
func sums(p room.Product, rank int, c blas.Matrix) []float64 {
	y := make([]float64, c.Rows)
	c.AddProduct(y, 1, p.Weights(rank))
	return y
}

// tile samples a block for the picture.
func tile(p room.Product, c blas.Matrix, panels int) []byte {
	t := p.Tile(0)
	shades := make([]byte, 0, t.Rows*t.Cols)
	for i := range t.Rows {
		for j := range t.Cols {
			shades = append(shades, p.Shade(*c.At((2*i+1)*c.Rows/(2*t.Rows), (2*j+1)*c.Cols/(2*t.Cols)), panels))
		}
	}
	return shades
}
