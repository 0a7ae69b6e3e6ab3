package kernel

// The FFT kernels run Lanes independent transforms side by side, so that no butterfly shuffles.
// A row holds one element of each: the real parts, then the imaginary parts.
//
// Where a kernel takes streaming, it means what it does for [Elementwise], for every row written.
const (
	Lanes   = 8
	RowSize = 2 * Lanes
)

// Lane returns one element of a row.
func Lane(rows []float64, row, lane int) complex128 {
	return complex(rows[row*RowSize+lane], rows[row*RowSize+Lanes+lane])
}

// SetLane sets one element of a row.
func SetLane(rows []float64, row, lane int, z complex128) {
	rows[row*RowSize+lane], rows[row*RowSize+Lanes+lane] = real(z), imag(z)
}

// radix2 replaces the two halves of the rows with their sum and their difference.
func radix2(rows []float64, half int) {
	low, high := rows[:half*RowSize], rows[half*RowSize:]
	for i, x := range low {
		low[i], high[i] = x+high[i], x-high[i]
	}
}

// radix4 takes two steps of the transform in each of several blocks of 4·quarter rows.
// roots holds w, w² and w³ for each block.
func radix4(rows []float64, blocks, quarter int, roots []complex128) {
	for block := range blocks {
		w := roots[3*block:][:3]
		for row := 4 * quarter * block; row < 4*quarter*block+quarter; row++ {
			r0, r1 := (*[RowSize]float64)(rows[row*RowSize:]), (*[RowSize]float64)(rows[(row+quarter)*RowSize:])
			r2, r3 := (*[RowSize]float64)(rows[(row+2*quarter)*RowSize:]), (*[RowSize]float64)(rows[(row+3*quarter)*RowSize:])
			for l := range Lanes {
				x0, x1, x2, x3 := Lane(r0[:], 0, l), w[0]*Lane(r1[:], 0, l), w[1]*Lane(r2[:], 0, l), w[2]*Lane(r3[:], 0, l)
				turned := complex(imag(x1-x3), -real(x1-x3))
				SetLane(r0[:], 0, l, (x0+x2)+(x1+x3))
				SetLane(r1[:], 0, l, (x0+x2)-(x1+x3))
				SetLane(r2[:], 0, l, (x0-x2)+turned)
				SetLane(r3[:], 0, l, (x0-x2)-turned)
			}
		}
	}
}

// gatherRows fills count rows from runs of Lanes numbers that lie stride apart.
func gatherRows(rows []float64, src []complex128, stride, count int) {
	for row := range count {
		for l, z := range src[row*stride:][:Lanes] {
			SetLane(rows, row, l, z)
		}
	}
}

// scatterRows is the inverse of gatherRows, taking the rows in the given order.
func scatterRows(dst []complex128, stride int, rows []float64, order []uint32, _ bool) {
	for i, row := range order {
		for l := range Lanes {
			dst[i*stride+l] = Lane(rows, int(row), l)
		}
	}
}

// twiddleTranspose takes the rows in the given order, in square tiles. It multiplies row i of tile t
// by row i of within and row t of across, and writes the tile transposed at dst[t·stride].
func twiddleTranspose(dst []float64, stride int, rows []float64, order []uint32, within, across []float64, _ bool) {
	for n, row := range order {
		t, i := n/Lanes, n%Lanes
		for l := range Lanes {
			SetLane(dst[t*stride:], l, i, Lane(rows, int(row), l)*(Lane(within, i, l)*Lane(across, t, l)))
		}
	}
}
