package blas

// Gemm sets c = alpha·a·b + beta·c. With a beta of zero, c is not read.
// It panics if the shapes do not match.
func (e *Engine) Gemm(alpha float64, a, b Matrix, beta float64, c Matrix) {
	e.gemm(alpha, a, operand{b, false}, beta, c)
}

// GemmNT is [Engine.Gemm] with b given as its transpose.
func (e *Engine) GemmNT(alpha float64, a, bT Matrix, beta float64, c Matrix) {
	e.gemm(alpha, a, operand{bT, true}, beta, c)
}

// operand is B, held as it is or as its transpose.
type operand struct {
	held       Matrix
	transposed bool
}

func (b operand) shape() (rows, cols int) {
	if b.transposed {
		return b.held.Cols, b.held.Rows
	}
	return b.held.Rows, b.held.Cols
}

// gemm keeps a block of B in the last cache and a block of A in the second, and sweeps strips of B,
// which stay in the first, across that block (Goto and van de Geijn's scheme).
func (e *Engine) gemm(alpha float64, a Matrix, b operand, beta float64, c Matrix) {
	m, n, k := c.Rows, c.Cols, a.Cols
	if rows, cols := b.shape(); a.Rows != m || rows != k || cols != n {
		panic("blas: the shapes of a product do not match")
	}
	if m == 0 || n == 0 {
		return
	}
	nc, kc := evenBlock(n, len(e.packedB)/e.KC, e.NR), evenBlock(max(k, 1), e.KC, 4)
	for j := 0; j < n; j += nc {
		cols := min(nc, n-j)
		// An empty sum still takes one pass, which applies beta.
		for p, scale := 0, beta; p < max(k, 1); p, scale = p+kc, 1 {
			depth := min(kc, k-p)
			if b.transposed {
				e.packRows(e.packedB, b.held.View(j, p, cols, depth), e.NR, e.PackNR)
			} else {
				e.packColumns(e.packedB, b.held.View(p, j, depth, cols), e.NR)
			}
			for i := 0; i < m; i += e.MC {
				rows := min(e.MC, m-i)
				e.packRows(e.packedA, a.View(i, p, rows, depth), e.MR, e.PackMR)
				e.multiplyPacked(alpha, depth, scale, c.View(i, j, rows, cols))
				if e.Between != nil {
					e.Between(2 * float64(rows) * float64(cols) * float64(depth))
				}
			}
		}
	}
}

// evenBlock returns a multiple of unit, at most limit, that cuts n into the fewest and most even blocks.
func evenBlock(n, limit, unit int) int {
	blocks := (n + limit - 1) / limit
	return roundUp((n+blocks-1)/blocks, unit)
}

// multiplyPacked updates c with the product of the packed blocks.
func (e *Engine) multiplyPacked(alpha float64, depth int, beta float64, c Matrix) {
	for j := 0; j < c.Cols; j += e.NR {
		b, whole := e.packedB[j*depth:], 0
		if j+e.NR <= c.Cols {
			whole = c.Rows / e.MR
			e.Multiply(whole, depth, alpha, e.packedA, b, beta, c.Data[j*c.Stride:], c.Stride)
		}
		if i := whole * e.MR; i < c.Rows {
			e.multiplyEdge(alpha, depth, e.packedA[i*depth:], b, beta, c.View(i, j, c.Rows-i, min(e.NR, c.Cols-j)))
		}
	}
}

// multiplyEdge updates a part of c that whole tiles would overrun, by way of a buffer.
func (e *Engine) multiplyEdge(alpha float64, depth int, a, b []float64, beta float64, c Matrix) {
	height := roundUp(c.Rows, e.MR)
	e.Multiply(height/e.MR, depth, alpha, a, b, 0, e.edge, height)
	for j := range c.Cols {
		if column := c.Col(j); beta == 0 {
			copy(column, e.edge[j*height:])
		} else {
			e.Triad(column, beta, column, e.edge[j*height:], false)
		}
	}
}

// packRows packs src in strips of width rows. The last strip is padded with zeros.
func (e *Engine) packRows(dst []float64, src Matrix, width int, pack func(dst, src []float64, stride, strips, depth int)) {
	whole := src.Rows / width * width
	const mostRows = 1024 // keeps one call short
	for i, step := 0, mostRows/width*width; i < whole; i += step {
		rows := min(step, whole-i)
		pack(dst[i*src.Cols:][:rows*src.Cols], src.RowRange(i, i+rows).Data, src.Stride, rows/width, src.Cols)
	}
	if whole < src.Rows {
		strip := Dense(width, src.Cols, dst[whole*src.Cols:])
		clear(strip.Data)
		strip.RowRange(0, src.Rows-whole).CopyFrom(src.RowRange(whole, src.Rows))
	}
}

// packColumns packs src in strips of width columns. The last strip is padded with zeros.
func (e *Engine) packColumns(dst []float64, src Matrix, width int) {
	for j := 0; j < src.Cols; j += width {
		strip, cols := Dense(width, src.Rows, dst[j*src.Rows:]), min(width, src.Cols-j)
		if cols < width {
			clear(strip.Data)
		}
		e.transposeBlock(strip.RowRange(0, cols), src.ColRange(j, j+cols), false)
	}
}
