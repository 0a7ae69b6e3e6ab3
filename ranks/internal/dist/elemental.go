package dist

import (
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

// Distribution is one of Elemental's ways to deal out indices, one element at a time.
type Distribution interface {
	// deal returns the position of a place, which is negative if it holds nothing, and the number of positions.
	deal(g *Grid, at Place) (position, stride int)
}

type (
	// MC deals over the ranks of a grid column.
	MC struct{}
	// MR deals over the ranks of a grid row.
	MR struct{}
	// VC deals over all ranks, down the columns of the grid.
	VC struct{}
	// VR deals over all ranks, along the rows of the grid.
	VR struct{}
	// Star gives every index to every rank.
	Star struct{}
	// Circ gives every index to rank 0 alone.
	Circ struct{}
)

func (MC) deal(g *Grid, at Place) (int, int)   { return at.Row, g.P }
func (MR) deal(g *Grid, at Place) (int, int)   { return at.Col, g.Q }
func (VC) deal(g *Grid, at Place) (int, int)   { return at.Row + g.P*at.Col, g.P * g.Q }
func (VR) deal(g *Grid, at Place) (int, int)   { return at.Col + g.Q*at.Row, g.P * g.Q }
func (Star) deal(*Grid, Place) (int, int)      { return 0, 1 }
func (Circ) deal(_ *Grid, at Place) (int, int) { return -at.Row - at.Col, 1 }

// Matrix has its rows dealt out by U and its columns by V: Elemental's [U,V].
type Matrix[U, V Distribution] struct{ spread }

// spread is a distributed matrix without its type.
type spread struct {
	// Local holds this rank's entries.
	Local      blas.Matrix
	grid       *Grid
	rows, cols extent
}

// extent is one dimension of a spread matrix. Its index 0 is index origin of the matrix that it is a view of.
type extent struct {
	Distribution
	origin, length int
}

// indices is the progression first, first+step, ... with count members.
type indices struct{ first, step, count int }

// held returns the indices that a place holds.
func (e extent) held(g *Grid, at Place) indices {
	position, stride := e.deal(g, at)
	first := ((position-e.origin)%stride + stride) % stride
	if position < 0 || first >= e.length {
		return indices{step: stride}
	}
	return indices{first, stride, (e.length - first + stride - 1) / stride}
}

// part returns a stretch of the extent, and the local index at which the caller's share of it starts.
func (e extent) part(g *Grid, from, length int) (extent, int) {
	return extent{e.Distribution, e.origin + from, length}, extent{e.Distribution, e.origin, from}.held(g, g.Me).count
}

func shape[U, V Distribution](g *Grid, rows, cols int) Matrix[U, V] {
	var (
		u U
		v V
	)
	m := Matrix[U, V]{spread{grid: g, rows: extent{u, 0, rows}, cols: extent{v, 0, cols}}}
	m.Local.Rows, m.Local.Cols = m.rows.held(g, g.Me).count, m.cols.held(g, g.Me).count
	return m
}

// New returns a zero matrix of the given global size.
func New[U, V Distribution](arena *mem.Arena, g *Grid, rows, cols int) Matrix[U, V] {
	m := shape[U, V](g, rows, cols)
	m.Local = blas.New(arena, m.Local.Rows, m.Local.Cols)
	return m
}

// OnRoot returns the [o,o] matrix that is whole on rank 0. The other ranks give an empty one.
func OnRoot(g *Grid, rows, cols int, whole blas.Matrix) Matrix[Circ, Circ] {
	m := shape[Circ, Circ](g, rows, cols)
	m.Local = whole
	return m
}

// Rows returns the global number of rows.
func (s spread) Rows() int { return s.rows.length }

// Cols returns the global number of columns.
func (s spread) Cols() int { return s.cols.length }

// View returns the rows x cols part of m that starts at global index (i, j). It shares m's entries.
func (m Matrix[U, V]) View(i, j, rows, cols int) Matrix[U, V] {
	return Matrix[U, V]{m.view(i, j, rows, cols)}
}

// RowRange returns the rows from one global index up to another.
func (m Matrix[U, V]) RowRange(from, to int) Matrix[U, V] { return m.View(from, 0, to-from, m.Cols()) }

// ColRange returns the columns from one global index up to another.
func (m Matrix[U, V]) ColRange(from, to int) Matrix[U, V] { return m.View(0, from, m.Rows(), to-from) }

// Like returns the corner of m, which serves as a buffer, that has the size of another matrix.
func (m Matrix[U, V]) Like(other Matrix[MC, MR]) Matrix[U, V] {
	return m.View(0, 0, other.Rows(), other.Cols())
}

func (s spread) view(i, j, rows, cols int) spread {
	g, v := s.grid, spread{grid: s.grid}
	var top, left int
	v.rows, top = s.rows.part(g, i, rows)
	v.cols, left = s.cols.part(g, j, cols)
	v.Local = s.Local.View(top, left, v.rows.held(g, g.Me).count, v.cols.held(g, g.Me).count)
	return v
}

// NewTransposeBuffer returns room for the transpose of any rows x cols view of an [MC,MR] matrix that has all its columns.
// A view's first row may lie on any grid row, so each rank has room for one more.
func NewTransposeBuffer(arena *mem.Arena, g *Grid, rows, cols int) Matrix[MR, MC] {
	return New[MR, MC](arena, g, cols, rows+g.P)
}

// Transpose returns the transpose of src, which takes no communication. It is held in a buffer from [NewTransposeBuffer].
func Transpose[U, V Distribution](e *blas.Engine, buffer Matrix[V, U], src Matrix[U, V]) (dst Matrix[V, U]) {
	dst.spread = spread{grid: src.grid, rows: src.cols, cols: src.rows, Local: buffer.Local.View(0, 0, src.Local.Cols, src.Local.Rows)}
	e.SetTransposed(dst.Local, src.Local)
	return dst
}
