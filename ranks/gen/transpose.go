package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// transpose4 transposes the 4 x 4 block in v, using four more registers.
func transpose4(v, spare []Op) {
	VUNPCKLPD(v[1], v[0], spare[0])
	VUNPCKHPD(v[1], v[0], spare[1])
	VUNPCKLPD(v[3], v[2], spare[2])
	VUNPCKHPD(v[3], v[2], spare[3])
	VPERM2F128(U8(0x20), spare[2], spare[0], v[0])
	VPERM2F128(U8(0x20), spare[3], spare[1], v[1])
	VPERM2F128(U8(0x31), spare[2], spare[0], v[2])
	VPERM2F128(U8(0x31), spare[3], spare[1], v[3])
}

// columns addresses four neighbouring columns of a matrix.
type columns struct{ stride, triple reg.Register }

func columnsApart(stride string) columns {
	return columns{scaled(stride, 8), scaled(stride, 3*8)}
}

func (c columns) from(first reg.Register) [4]Mem {
	return [4]Mem{
		{Base: first},
		{Base: first, Index: c.stride, Scale: 1},
		{Base: first, Index: c.stride, Scale: 2},
		{Base: first, Index: c.triple, Scale: 1},
	}
}

func (c columns) skip(first reg.Register) { LEAQ(Mem{Base: first, Index: c.stride, Scale: 4}, first) }

func transpose(name string, add bool) {
	TEXT(name, NOSPLIT, "func(dst []float64, dstStride int, src []float64, srcStride, rows, cols int)")
	Pragma("noescape")
	v := avx2.registers()
	dst, src, out, in := base("dst"), base("src"), columnsApart("dstStride"), columnsApart("srcStride")
	every(4, integer("cols"), func() {
		to, from, ahead := duplicate(dst), duplicate(src), duplicate(src)
		in.skip(ahead)
		every(4, integer("rows"), func() {
			for i, column := range in.from(from) {
				VMOVUPD(column, v[i])
				PREFETCHT0(in.from(ahead)[i])
			}
			transpose4(v[:4], v[4:])
			for i, column := range out.from(to) {
				if add {
					VADDPD(column, v[i], v[i])
				}
				VMOVUPD(v[i], column)
			}
			advance(32, from, ahead)
			out.skip(to)
		})
		advance(32, dst)
		in.skip(src)
	})
	finish(false)
}
