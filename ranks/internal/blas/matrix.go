// Package blas holds dense linear algebra on one rank. Its one packed, blocked Gemm lies under
// DGEMM, HPL and the distributed Gemm.
package blas

import "github.com/flopdeck/flopdeck/ranks/internal/mem"

// Matrix is a view of column-major data: element (i, j) is Data[i+j*Stride].
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float64
}

// Dense returns a view of the start of data as a matrix without gaps.
func Dense(rows, cols int, data []float64) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: rows, Data: data[:rows*cols]}
}

// PaddedStride returns a stride for columns of that many rows: whole cache lines, and an odd number
// of them, so that the elements of a row do not compete for one cache set.
func PaddedStride(rows int) int {
	const line = 8
	if rows < 16*line {
		return rows
	}
	return ((rows+line-1)/line | 1) * line
}

// New returns a zero matrix with a padded stride.
func New(arena *mem.Arena, rows, cols int) Matrix {
	stride := PaddedStride(rows)
	return Matrix{Rows: rows, Cols: cols, Stride: stride, Data: mem.Make[float64](arena, stride*cols)}
}

// At returns the address of element (i, j).
func (m Matrix) At(i, j int) *float64 { return &m.Data[i+j*m.Stride] }

// Col returns column j.
func (m Matrix) Col(j int) []float64 {
	if m.Rows == 0 {
		return nil
	}
	return m.Data[j*m.Stride:][:m.Rows]
}

// View returns the rows x cols part of m that starts at (i, j). It panics if that is not inside m.
func (m Matrix) View(i, j, rows, cols int) Matrix {
	if i|j|rows|cols < 0 || i+rows > m.Rows || j+cols > m.Cols {
		panic("blas: view outside the matrix")
	}
	if rows == 0 || cols == 0 {
		return Matrix{Rows: rows, Cols: cols}
	}
	return Matrix{Rows: rows, Cols: cols, Stride: m.Stride, Data: m.Data[i+j*m.Stride:][:(cols-1)*m.Stride+rows]}
}

// RowRange returns the rows from one index up to another.
func (m Matrix) RowRange(from, to int) Matrix { return m.View(from, 0, to-from, m.Cols) }

// ColRange returns the columns from one index up to another.
func (m Matrix) ColRange(from, to int) Matrix { return m.View(0, from, m.Rows, to-from) }

// CopyFrom sets m to src, which has the same shape.
func (m Matrix) CopyFrom(src Matrix) {
	for j := range m.Cols {
		copy(m.Col(j), src.Col(j))
	}
}

// Zero clears m.
func (m Matrix) Zero() {
	for j := range m.Cols {
		clear(m.Col(j))
	}
}

// AddProduct sets y += alpha·m·x. It is plain Go on purpose: checks use it to judge the kernels.
func (m Matrix) AddProduct(y []float64, alpha float64, x []float64) {
	y = y[:m.Rows]
	for j := range m.Cols {
		factor := alpha * x[j]
		for i, v := range m.Col(j) {
			y[i] += factor * v
		}
	}
}
