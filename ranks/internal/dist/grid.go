// Package dist lays matrices out over a grid of ranks. It owns all index arithmetic, and every
// change of layout is a named call, because communication is what is being measured.
package dist

import (
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/shared"
)

// Place is a position in a grid.
type Place struct{ Row, Col int }

// Grid arranges ranks in P rows and Q columns.
type Grid struct {
	shared.Grid
	// Me is the caller's place.
	Me Place
	// All ranks are numbered down the columns. InRow holds the caller's grid row, numbered by column,
	// and InCol its grid column, numbered by row.
	All, InRow, InCol *comm.Comm
}

// NewGrid puts the rank with each number below P·Q into the grid, filling it by rows or by columns,
// and opens the links within its row and column. Every rank of c must call it; the rest get nil.
func NewGrid(c *comm.Comm, shape shared.Grid, number int, columnMajor bool) *Grid {
	if number >= shape.P*shape.Q {
		c.Split(-1, 0)
		return nil
	}
	g := &Grid{Grid: shape, Me: Place{number / shape.Q, number % shape.Q}}
	if columnMajor {
		g.Me = g.PlaceOf(number)
	}
	g.All = c.Split(0, g.Me.Row+g.P*g.Me.Col)
	g.InRow, g.InCol = g.All.Split(g.Me.Row, g.Me.Col), g.All.Split(g.Me.Col, g.Me.Row)
	g.InRow.Connect()
	g.InCol.Connect()
	return g
}

// PlaceOf returns the place of a rank of All.
func (g *Grid) PlaceOf(rank int) Place { return Place{rank % g.P, rank / g.P} }

// LargestShare returns the rows and columns that the first place of a grid holds of a block-cyclic matrix. No other holds more.
func LargestShare(shape shared.Grid, block, rows, cols int) (localRows, localCols int) {
	return Axis{Block: block, Parts: shape.P}.Count(rows), Axis{Block: block, Parts: shape.Q}.Count(cols)
}

// Axes returns the block-cyclic distributions of a matrix's rows and columns, as seen from a place.
func (g *Grid) Axes(block int, at Place) (rows, cols Axis) {
	return Axis{Block: block, Parts: g.P, Me: at.Row}, Axis{Block: block, Parts: g.Q, Me: at.Col}
}
