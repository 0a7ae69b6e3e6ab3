package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A row holds eight real parts and then the eight imaginary parts.
const (
	rowLanes  = 8
	imaginary = 8 * rowLanes
	rowBytes  = 2 * imaginary
)

// pair is a vector of complex numbers.
type pair struct{ re, im Op }

func pairs(v []Op) (p []pair) {
	for i := 0; i < len(v); i += 2 {
		p = append(p, pair{v[i], v[i+1]})
	}
	return p
}

func inRow(m Mem) pair { return pair{m, m.Offset(imaginary)} }

func (p pair) load(from pair) { VMOVUPD(from.re, p.re); VMOVUPD(from.im, p.im) }

// product sets p to x·y. Only x may be in memory.
func (p pair) product(x, y pair) {
	VMULPD(x.re, y.re, p.re)
	VMULPD(x.re, y.im, p.im)
	VFNMADD231PD(x.im, y.im, p.re)
	VFMADD231PD(x.im, y.re, p.im)
}

func (p pair) sum(x, y pair)        { VADDPD(y.re, x.re, p.re); VADDPD(y.im, x.im, p.im) }
func (p pair) difference(x, y pair) { VSUBPD(y.re, x.re, p.re); VSUBPD(y.im, x.im, p.im) }

func (s isa) radix2() {
	TEXT("radix2"+s.name, NOSPLIT, "func(rows []float64, half int)")
	Pragma("noescape")
	p := pairs(s.registers())
	low, high := base("rows"), scaled("half", rowBytes)
	ADDQ(low, high)
	every(1, integer("half"), func() {
		for offset := 0; offset < imaginary; offset += s.bytes() {
			p[0].load(inRow(at(low, offset)))
			p[1].load(inRow(at(high, offset)))
			p[2].sum(p[0], p[1])
			p[3].difference(p[0], p[1])
			inRow(at(low, offset)).load(p[2])
			inRow(at(high, offset)).load(p[3])
		}
		advance(rowBytes, low, high)
	})
	finish(false)
}

func (s isa) radix4() {
	TEXT("radix4"+s.name, NOSPLIT, "func(rows []float64, blocks, quarter int, roots []complex128)")
	Pragma("noescape")
	v := s.registers()
	w := pairs(v[:6])
	rows, roots := base("rows"), base("roots")
	apart := columns{scaled("quarter", rowBytes), scaled("quarter", 3*rowBytes)}
	every(1, integer("blocks"), func() {
		for i := range 6 {
			VBROADCASTSD(at(roots, 8*i), v[i])
		}
		every(1, integer("quarter"), func() {
			for offset := 0; offset < imaginary; offset += s.bytes() {
				var x [4]pair
				for i, m := range apart.from(rows) {
					x[i] = inRow(m.Offset(offset))
				}
				butterfly(x, w, pairs(v[6:16]))
			}
			advance(rowBytes, rows)
		})
		ADDQ(apart.triple, rows)
		advance(3*16, roots)
	})
	finish(false)
}

// butterfly transforms four rows in place, after multiplying the last three by w. It needs five pairs.
func butterfly(x [4]pair, w, p []pair) {
	for i := 1; i < 4; i++ {
		p[0].load(x[i])
		p[i].product(p[0], w[i-1])
	}
	p[0].load(x[0])
	evenSum, evenDifference, oddSum, oddDifference := p[4], p[0], p[2], p[1]
	evenSum.sum(p[0], p[2])
	evenDifference.difference(p[0], p[2])
	oddSum.sum(p[1], p[3])
	oddDifference.difference(p[1], p[3])

	out := p[3]
	out.sum(evenSum, oddSum)
	x[0].load(out)
	out.difference(evenSum, oddSum)
	x[1].load(out)
	VADDPD(oddDifference.im, evenDifference.re, out.re) // even - i·odd
	VSUBPD(oddDifference.re, evenDifference.im, out.im)
	x[2].load(out)
	VSUBPD(oddDifference.im, evenDifference.re, out.re) // even + i·odd
	VADDPD(oddDifference.re, evenDifference.im, out.im)
	x[3].load(out)
}

func gatherRows() {
	TEXT("gatherRowsAVX2", NOSPLIT, "func(rows []float64, src []complex128, stride, count int)")
	Pragma("noescape")
	// Rows that lie a power of two apart share cache sets, so a longer lead would evict its own lines.
	const rowsAhead = 8
	rows, src, stride, lead := base("rows"), base("src"), scaled("stride", 16), scaled("stride", 16*rowsAhead)
	every(1, integer("count"), func() {
		for half := range 2 {
			from := at(src, cacheLine*half)
			PREFETCHT1(from.Idx(lead, 1))
			VMOVUPD(from, reg.X0)
			VMOVUPD(from.Offset(16), reg.X1)
			VINSERTF128(U8(1), from.Offset(32), reg.Y0, reg.Y0)
			VINSERTF128(U8(1), from.Offset(48), reg.Y1, reg.Y1)
			VUNPCKLPD(reg.Y1, reg.Y0, reg.Y2)
			VUNPCKHPD(reg.Y1, reg.Y0, reg.Y3)
			inRow(at(rows, 32*half)).load(pair{reg.Y2, reg.Y3})
		}
		advance(rowBytes, rows)
		ADDQ(stride, src)
	})
	finish(false)
}

// rowAt returns the address of the row whose number is element i of order.
func rowAt(rows, order reg.Register, i int) reg.Register {
	row := GP64()
	MOVL(at(order, 4*i), row.As32())
	SHLQ(U8(7), row)
	ADDQ(rows, row)
	return row
}

func scatterRows() {
	TEXT("scatterRowsAVX2", NOSPLIT, "func(dst []complex128, stride int, rows []float64, order []uint32, streaming bool)")
	Pragma("noescape")
	dst, stride, rows, order, count := base("dst"), scaled("stride", 16), base("rows"), base("order"), length("order")
	either("streaming", func(streaming bool) {
		every(1, count, func() {
			row := rowAt(rows, order, 0)
			for half := range 2 {
				pair{reg.Y0, reg.Y1}.load(inRow(at(row, 32*half)))
				VUNPCKLPD(reg.Y1, reg.Y0, reg.Y2)
				VUNPCKHPD(reg.Y1, reg.Y0, reg.Y3)
				VPERM2F128(U8(0x20), reg.Y3, reg.Y2, reg.Y0)
				VPERM2F128(U8(0x31), reg.Y3, reg.Y2, reg.Y1)
				store(reg.Y0, at(dst, cacheLine*half), streaming)
				store(reg.Y1, at(dst, cacheLine*half+32), streaming)
			}
			advance(4, order)
			ADDQ(stride, dst)
		})
	})
}

func twiddleTranspose() {
	TEXT("twiddleTransposeAVX2", 0,
		"func(dst []float64, stride int, rows []float64, order []uint32, within, across []float64, streaming bool)")
	Pragma("noescape")
	// A tile is put together on the stack, because streaming stores must fill whole cache lines.
	tile := AllocLocal(rowLanes * rowBytes)
	v := avx2.registers()
	re, im, spare := v[:4], v[4:8], pairs(v[8:])
	dst, stride, rows, order, count := base("dst"), scaled("stride", 8), base("rows"), base("order"), length("order")
	within, across := base("within"), base("across")
	either("streaming", func(streaming bool) {
		every(rowLanes, count, func() {
			for quadrant := range 4 {
				firstRow, firstLane := quadrant/2*4, quadrant%2*4
				spare[0].load(inRow(at(across, 8*firstLane)))
				for i := range 4 {
					spare[1].product(inRow(at(within, (firstRow+i)*rowBytes+8*firstLane)), spare[0])
					spare[2].load(inRow(at(rowAt(rows, order, firstRow+i), 8*firstLane)))
					pair{re[i], im[i]}.product(spare[2], spare[1])
				}
				transpose4(re, v[8:])
				transpose4(im, v[8:])
				for i := range 4 {
					inRow(tile.Offset((firstLane+i)*rowBytes + 8*firstRow)).load(pair{re[i], im[i]})
				}
			}
			for offset := 0; offset < rowLanes*rowBytes; offset += 32 {
				VMOVUPD(tile.Offset(offset), v[0])
				store(v[0], at(dst, offset), streaming)
			}
			advance(4*rowLanes, order)
			advance(rowBytes, across)
			ADDQ(stride, dst)
		})
	})
}
