package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tile is the part of C that the micro-kernel keeps in registers: columns of so many vectors each.
type tile struct {
	isa
	vectors, columns int
}

func (t tile) rows() int { return t.vectors * t.lanes() }

const (
	unroll = 4
	// aheadSteps is how many steps of k lie between the prefetch of A and its use.
	aheadSteps = 8
)

func (t tile) multiply() {
	TEXT("multiply"+t.name, NOSPLIT, "func(tiles, k int, alpha float64, a, b []float64, beta float64, c []float64, stride int)")
	Pragma("noescape")
	v := t.registers()
	sums, spare := v[:t.vectors*t.columns], v[t.vectors*t.columns:]
	b, c, stride, tiles := base("b"), base("c"), scaled("stride", 8), integer("tiles")

	// The next strip of A follows this one. It is fetched a little in each step, over the first 16 tiles.
	nextA := scaled("k", 8*t.rows())
	ADDQ(base("a"), nextA)

	every(1, tiles, func() {
		if t.isa == avx2 {
			t.eachColumn(c, stride, func(_ int, column reg.Register) { t.fetchColumn(PREFETCHT0, column) })
		}
		for _, sum := range sums {
			t.zero(sum)
		}
		a, k := base("a"), integer("k")
		round := func() {
			PREFETCHT1(at(nextA, 0))
			t.steps(unroll, a, b, sums, spare)
			advance(unroll*8*t.rows()/16, nextA)
		}
		if t.isa == avx512 {
			// This tile has more lines than a core can miss at once, and its strip of A sweeps the level-1 cache.
			// So C comes a column at a time: to the level-2 cache at first, and nearer only just before its update.
			lastSteps := U32(unroll * (t.columns + 2))
			t.fetchDuring(round, PREFETCHT1, c, stride, k)
			SUBQ(lastSteps, k)
			every(unroll, k, round)
			ADDQ(lastSteps, k)
			t.fetchDuring(round, PREFETCHT0, c, stride, k)
		}
		every(unroll, k, round)
		every(1, k, func() { t.steps(1, a, b, sums, spare) })
		t.update(c, stride, sums, spare)
		for range t.columns / 4 {
			LEAQ(Mem{Base: c, Index: stride, Scale: 4}, c)
		}
	})
	finish(false)
}

func (t tile) fetchColumn(prefetch func(Op), column reg.Register) {
	for offset := 0; offset < 8*t.rows(); offset += cacheLine {
		prefetch(at(column, offset))
	}
	prefetch(at(column, 8*t.rows()-8))
}

// fetchDuring prefetches each column of C before a round of steps, for as long as k has rounds left.
func (t tile) fetchDuring(round func(), prefetch func(Op), c, stride, k reg.Register) {
	column, left, loop, done := duplicate(c), GP64(), newLabel("fetch"), newLabel("fetched")
	MOVQ(U32(t.columns), left)
	Label(loop)
	CMPQ(k, U8(unroll))
	JL(LabelRef(done))
	t.fetchColumn(prefetch, column)
	ADDQ(stride, column)
	round()
	SUBQ(U8(unroll), k)
	DECQ(left)
	JNZ(LabelRef(loop))
	Label(done)
}

// steps adds count outer products of a column of A and a row of B to the sums.
func (t tile) steps(count int, a, b reg.Register, sums, spare []Op) {
	column, factors := spare[:t.vectors], spare[t.vectors:]
	for step := range count {
		for i := range t.vectors {
			VMOVUPD(at(a, (step*t.vectors+i)*t.bytes()), column[i])
		}
		for j := range t.columns {
			factor := factors[j%len(factors)]
			VBROADCASTSD(at(b, 8*(step*t.columns+j)), factor)
			for i := range t.vectors {
				VFMADD231PD(column[i], factor, sums[j*t.vectors+i])
			}
			if offset := 8 * (step*t.columns + j); offset%cacheLine == 0 {
				PREFETCHT0(at(b, offset+2*aheadSteps*8*t.columns))
			}
			if offset := (step*t.vectors + j) * t.bytes(); j < t.vectors && offset%cacheLine == 0 {
				PREFETCHT0(at(a, offset+aheadSteps*8*t.rows()))
			}
		}
	}
	advance(8*count*t.rows(), a)
	advance(8*count*t.columns, b)
}

// update stores alpha·sums + beta·C. With a beta of zero C is not read, so it may hold anything.
func (t tile) update(c, stride reg.Register, sums, spare []Op) {
	alpha, beta := spare[0], spare[1]
	overwrite, accumulate, done := newLabel("overwrite"), newLabel("accumulate"), newLabel("updated")
	write := func(combine func(sum, place Op)) {
		t.eachColumn(c, stride, func(j int, column reg.Register) {
			for i := range t.vectors {
				sum, place := sums[j*t.vectors+i], at(column, i*t.bytes())
				combine(sum, place)
				VMOVUPD(sum, place)
			}
		})
	}
	VBROADCASTSD(parameter("alpha"), alpha)
	VBROADCASTSD(parameter("beta"), beta)
	bits := GP64()
	MOVQ(U64(math.Float64bits(1)), bits)
	CMPQ(parameter("beta"), bits)
	JEQ(LabelRef(accumulate))
	MOVQ(parameter("beta"), bits)
	SHLQ(U8(1), bits)
	JZ(LabelRef(overwrite))
	write(func(sum, place Op) { VMULPD(alpha, sum, sum); VFMADD231PD(place, beta, sum) })
	JMP(LabelRef(done))
	Label(overwrite)
	write(func(sum, _ Op) { VMULPD(alpha, sum, sum) })
	JMP(LabelRef(done))
	Label(accumulate)
	write(func(sum, place Op) { VFMADD213PD(place, alpha, sum) })
	Label(done)
}

func (t tile) eachColumn(c, stride reg.Register, body func(j int, column reg.Register)) {
	column := duplicate(c)
	for j := range t.columns {
		if j > 0 {
			ADDQ(stride, column)
		}
		body(j, column)
	}
}

func (t tile) solve() {
	TEXT("solve"+t.name, NOSPLIT, "func(x, u []float64)")
	Pragma("noescape")
	v := t.registers()
	cells, factor := v[:t.vectors*t.columns], v[len(v)-1]
	x, u := base("x"), base("u")
	for i, cell := range cells {
		VMOVUPD(at(x, i*t.bytes()), cell)
	}
	for p := range t.columns {
		for j := p + 1; j < t.columns; j++ {
			VBROADCASTSD(at(u, 8*(p*t.columns+j)), factor)
			for i := range t.vectors {
				VFNMADD231PD(cells[p*t.vectors+i], factor, cells[j*t.vectors+i])
			}
		}
	}
	for i, cell := range cells {
		VMOVUPD(cell, at(x, i*t.bytes()))
	}
	finish(false)
}

// pack reads the source a whole column at a time, which suits the hardware's prefetcher.
func pack(width int) {
	TEXT(fmt.Sprintf("pack%dAVX2", width), NOSPLIT, "func(dst []float64, size, step int, src []float64, stride, strips, depth int)")
	Pragma("noescape")
	const columnsAhead = 4
	v := avx2.registers()
	dst, src, stride, stripSize, step := base("dst"), base("src"), scaled("stride", 8), scaled("size", 8), scaled("step", 8)
	every(1, integer("depth"), func() {
		to, from := duplicate(dst), duplicate(src)
		every(1, integer("strips"), func() {
			for i := range width / 4 {
				if i%2 == 0 {
					PREFETCHT0(Mem{Base: from, Index: stride, Scale: columnsAhead, Disp: 32 * i})
				}
				VMOVUPD(at(from, 32*i), v[i])
				VMOVUPD(v[i], at(to, 32*i))
			}
			advance(8*width, from)
			ADDQ(stripSize, to)
		})
		ADDQ(step, dst)
		ADDQ(stride, src)
	})
	finish(false)
}

func swapRows() {
	TEXT("swapRowsAMD64", NOSPLIT, "func(column []float64, top int, pivots []uint32, next []float64)")
	Pragma("noescape")
	column, top, pivots, next := base("column"), scaled("top", 8), base("pivots"), base("next")
	row, upper, lower, nextTop := GP64(), GP64(), GP64(), duplicate(top)
	ADDQ(column, top)
	ADDQ(next, nextTop)
	every(1, length("pivots"), func() {
		MOVL(at(pivots, 0), row.As32())
		PREFETCHT0(Mem{Base: next, Index: row, Scale: 8})
		PREFETCHT0(at(nextTop, 0))
		pivot := Mem{Base: column, Index: row, Scale: 8}
		MOVQ(at(top, 0), upper)
		MOVQ(pivot, lower)
		MOVQ(upper, pivot)
		MOVQ(lower, at(top, 0))
		advance(4, pivots)
		advance(8, top, nextTop)
	})
	RET()
}
