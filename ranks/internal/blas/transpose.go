package blas

// SetTransposed sets dst to the transpose of src.
func (e *Engine) SetTransposed(dst, src Matrix) { e.transposeTiles(dst, src, false) }

// AddTransposed adds the transpose of src to dst.
func (e *Engine) AddTransposed(dst, src Matrix) { e.transposeTiles(dst, src, true) }

func (e *Engine) transposeTiles(dst, src Matrix, add bool) {
	const side = 128
	for i := 0; i < src.Rows; i += side {
		for j := 0; j < src.Cols; j += side {
			rows, cols := min(side, src.Rows-i), min(side, src.Cols-j)
			e.transposeBlock(dst.View(j, i, cols, rows), src.View(i, j, rows, cols), add)
		}
	}
}

// transposeBlock gives the kernel the part that is a multiple of 4 each way, and does the rim itself.
func (e *Engine) transposeBlock(dst, src Matrix, add bool) {
	rows, cols := src.Rows&^3, src.Cols&^3
	if add {
		e.TransposeAdd(dst.Data, dst.Stride, src.Data, src.Stride, rows, cols)
	} else {
		e.Transpose(dst.Data, dst.Stride, src.Data, src.Stride, rows, cols)
	}
	for j := range src.Cols {
		first := rows
		if j >= cols {
			first = 0
		}
		for i := first; i < src.Rows; i++ {
			if add {
				*dst.At(j, i) += *src.At(i, j)
			} else {
				*dst.At(j, i) = *src.At(i, j)
			}
		}
	}
}
