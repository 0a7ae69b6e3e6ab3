package blas

// triangleBlock is the largest triangle that is solved in one piece. No set's KC is smaller.
const triangleBlock = 256

// SolveUnitLower sets b = l⁻¹·b, where l is lower triangular with a unit diagonal.
// The diagonal of l and what lies above it have no effect.
//
// It works on MR columns of b at a time, transposed: that is the layout of a packed strip of A, so
// all but the last NR steps of each substitution are a call of the Gemm kernel.
func (e *Engine) SolveUnitLower(l, b Matrix) {
	n := l.Rows
	if n > triangleBlock {
		top, rest := b.RowRange(0, triangleBlock), b.RowRange(triangleBlock, n)
		e.SolveUnitLower(l.View(0, 0, triangleBlock, triangleBlock), top)
		e.Gemm(-1, l.View(triangleBlock, 0, rest.Rows, triangleBlock), top, 1, rest)
		e.SolveUnitLower(l.View(triangleBlock, triangleBlock, rest.Rows, rest.Rows), rest)
		return
	}
	if n < 2 || b.Cols == 0 {
		return
	}
	e.packRows(e.packedB, l, e.NR, e.PackNR)
	strip := Dense(e.MR, roundUp(n, e.NR), e.packedA)
	for j := 0; j < b.Cols; j += e.MR {
		columns := b.ColRange(j, min(j+e.MR, b.Cols))
		if columns.Cols < e.MR || n < strip.Cols {
			clear(strip.Data)
		}
		x := strip.View(0, 0, columns.Cols, n)
		e.transposeBlock(x, columns, false)
		for i := 0; i < n; i += e.NR {
			rowsOfL, tile := e.packedB[i*n:], strip.Data[i*e.MR:]
			e.Multiply(1, i, -1, strip.Data, rowsOfL, 1, tile, e.MR)
			e.Solve(tile, rowsOfL[i*e.NR:])
		}
		e.transposeBlock(columns, x, false)
	}
}
