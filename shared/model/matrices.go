package model

import (
	"math"

	"github.com/flopdeck/flopdeck/shared"
)

// Block is the width b of the panels of SUMMA and HPL.
const Block = 64

// MatrixSymbols explains the further symbols of [SUMMA] and [HPL].
const MatrixSymbols = "The matrices are n by n, in panels of b = 64 columns, on a grid of P by Q ranks."

// SUMMA is stationary C, one phase after another: for each panel, Bruck's allgather in the grid's rows, then in its columns, then a product.
func SUMMA() Work {
	return Work{"SUMMA", "stationary-c", "n/b·(lg P + lg Q)·α + 8n²(P+Q−2)/p·β + 2n³/p·γ", func(ranks int, n float64) cost {
		g, p := shared.SquarestGrid(ranks), float64(ranks)
		return cost{math.Ceil(n/Block) * (lg(g.P) + lg(g.Q)), 8 * n * n * float64(g.P+g.Q-2) / p, 2 * n * n * n / p}
	}}
}

// HPL has no look-ahead, passes its panels round a ring, and swaps by spreading and rolling.
func HPL() Work {
	const formula = "(n·lg P + n/b·(3 lg P + P−1 + h + lg Q))·α + (h·4n(n+b)/P + 8n²(P−1)/p + 16nb·lg P)·β + (2n³/3p + n²b/2P)·γ, h = min(Q−1, 2)"
	return Work{"HPL", "ring", formula, func(ranks int, n float64) cost {
		g, p, panels := shared.SquarestGrid(ranks), float64(ranks), math.Ceil(n/Block)
		rows := float64(g.P)
		// The next panel's owner receives this one and passes it on before it sends its own. The rest of the ring overlaps.
		hops := float64(min(g.Q-1, 2))
		var total cost
		for _, phase := range []cost{
			{panels * lg(g.P), 8 * n * Block * lg(g.P), 0},                   // the diagonal block goes down the grid column
			{n * lg(g.P), 8 * n * Block * lg(g.P), n * n * Block / 2 / rows}, // each column's pivot is agreed on, and the panel factored
			{panels * hops, hops * 4 * n * (n + Block) / rows, 0},            // the panel goes along the grid row
			{panels * (lg(g.P) + rows - 1), 8 * n * n * (rows - 1) / p, 0},   // rows are swapped
			{0, 0, 2 * n * n * n / 3 / p},                                    // the trailing matrix is updated
			{panels * (lg(g.P) + lg(g.Q)), 0, 0},                             // back substitution
		} {
			total = cost{total.messages + phase.messages, total.bytes + phase.bytes, total.flops + phase.flops}
		}
		return total
	}}
}
