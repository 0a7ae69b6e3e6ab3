package gemm

import (
	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
	"github.com/flopdeck/flopdeck/shared"
)

var group = shared.Group{
	Title: "Distributed Gemm",
	About: "Multiplies two matrices on one rank and then on a grid of all ranks, as Elemental's example does.",
}

func (p problem) section() shared.Section {
	f := bench.Figures{Group: group.Title}
	f.Add("Gemm_Gflops", "Distributed Gemm", "GFlop/s", "The rate of the product on the grid, its communication included.", bench.Higher, bench.Headline)
	f.Add("Gemm_time", "Distributed Gemm time", "s", "The time of that product, from barrier to barrier.")
	f.Add("Gemm_SequentialGflops", "Sequential", "GFlop/s", "The rate of the same product on rank 0 alone.", bench.Higher)
	f.Add("Gemm_SequentialTime", "Sequential time", "s", "The time of the product on rank 0 alone.")
	f.Add("Gemm_RootWait", "Root waited", "s", "Rank 0's time in the barrier after its own product.")
	f.Add("Gemm_Populate", "Populate root node", "s", "Copying A and B into matrices that rank 0 holds whole.")
	f.Add("Gemm_Spread", "Spread from root", "s", "Dealing A and B out over the grid, one element at a time.")
	f.Add("Gemm_Gather", "Gathered to root", "s", "Collecting C on rank 0.")
	f.Add("Gemm_m", "m", "", "The rows of A and C.", bench.IsInt(p.m))
	f.Add("Gemm_n", "n", "", "The columns of B and C.", bench.IsInt(p.n))
	f.Add("Gemm_k", "k", "", "The columns of A, and the rows of B.", bench.IsInt(p.k))
	f.Add("Gemm_nb", "Panel width", "", "How much of a matrix is exchanged in one step.", bench.IsInt(p.nb))
	f.Add("Gemm_GridRows", "Grid rows", "", "The rows of the process grid.", bench.IsInt(p.grid.P))
	f.Add("Gemm_GridCols", "Grid columns", "", "The columns of the process grid.", bench.IsInt(p.grid.Q))
	f.Add("Gemm_Algorithm", "Algorithm", "", "Which matrix stays in place, or Cannon's shifts.", bench.Is(shared.Text(string(p.variant))))
	f.Add("Gemm_Residual", "Residual", "", "The larger scaled error of the two products, which must stay below 16.")
	rows, cols := dist.LargestShare(p.grid, 1, p.m, p.n)
	f.Add("Gemm_LocalRows", "Local rows", "", "Rank 0's rows of C.", bench.IsInt(rows), bench.Detail)
	f.Add("Gemm_LocalCols", "Local columns", "", "Rank 0's columns of C.", bench.IsInt(cols), bench.Detail)

	section := shared.Section{Name: "Gemm", Figures: f.List}
	if p.instrumented {
		section.Tables = []shared.Table{{
			Key: "panels", Title: "Communication and compute per panel", Group: group.Title, Detail: true,
			About: "Each step gathers a panel of A within the grid rows and one of B within the columns, and then multiplies them.",
			Columns: []shared.Column{
				{Key: "panel", Label: "Panel"}, {Key: "width", Label: "Width"},
				{Key: "gatherA", Label: "[MC,*] AllGather", Unit: "s"}, {Key: "gatherARate", Label: "[MC,*] rate", Unit: "MB/s"},
				{Key: "gatherB", Label: "[*,MR] AllGather", Unit: "s"}, {Key: "gatherBRate", Label: "[*,MR] rate", Unit: "MB/s"},
				{Key: "multiply", Label: "Local gemm", Unit: "s"}, {Key: "multiplyRate", Label: "Local rate", Unit: "GFlop/s"},
			},
			Charts: []shared.Chart{{Kind: shared.StackedBars, X: "panel", Y: []string{"multiply", "gatherA", "gatherB"}}},
		}}
	}
	return section
}
