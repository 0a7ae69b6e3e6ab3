package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const cacheLine = 64

// isa is a vector instruction set.
type isa struct {
	name string
	size reg.Spec
}

var (
	avx2   = isa{"AVX2", reg.S256}
	avx512 = isa{"AVX512", reg.S512}
)

// bytes returns the width of a vector, and lanes the float64 values in one.
func (s isa) bytes() int { return int(s.size.Size()) }
func (s isa) lanes() int { return s.bytes() / 8 }

// registers returns the vector registers. The kernels use nearly all, so they assign them by hand.
func (s isa) registers() []Op {
	all := make([]Op, 4*s.lanes())
	for i := range all {
		all[i] = reg.LookupPhysical(reg.KindVector, reg.Index(i), s.size)
	}
	return all
}

func (s isa) zero(v Op) {
	if s == avx512 {
		VPXORQ(v, v, v)
	} else {
		VXORPD(v, v, v)
	}
}

func at(base reg.Register, offset int) Mem { return Mem{Base: base, Disp: offset} }

func base(slice string) reg.Register   { return Load(Param(slice).Base(), GP64()) }
func length(slice string) reg.Register { return Load(Param(slice).Len(), GP64()) }
func integer(name string) reg.Register { return Load(Param(name), GP64()) }

// scaled loads an integer parameter multiplied by a size in bytes.
func scaled(name string, bytes int) reg.Register {
	r := integer(name)
	IMUL3Q(U32(bytes), r, r)
	return r
}

func duplicate(r reg.Register) reg.Register {
	c := GP64()
	MOVQ(r, c)
	return c
}

// parameter returns the address of a parameter.
func parameter(name string) Mem {
	p, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return p.Addr
}

func advance(bytes int, pointers ...reg.Register) {
	for _, p := range pointers {
		ADDQ(U32(bytes), p)
	}
}

var labels int

func newLabel(purpose string) string {
	labels++
	return fmt.Sprint(purpose, labels)
}

// every repeats body while count is at least step, taking step from it each time.
func every(step int, count reg.Register, body func()) {
	loop, done := newLabel("loop"), newLabel("done")
	SUBQ(U32(step), count)
	JL(LabelRef(done))
	Label(loop)
	body()
	SUBQ(U32(step), count)
	JGE(LabelRef(loop))
	Label(done)
	ADDQ(U32(step), count)
}

// either emits body twice, for the two values of a bool parameter.
func either(flag string, body func(set bool)) {
	set := newLabel(flag)
	CMPB(parameter(flag), U8(0))
	JNE(LabelRef(set))
	body(false)
	finish(false)
	Label(set)
	body(true)
	finish(true)
}

// store writes a vector, past the caches if streaming.
func store(v, to Op, streaming bool) {
	if streaming {
		VMOVNTPD(v, to)
	} else {
		VMOVUPD(v, to)
	}
}

func finish(streaming bool) {
	if streaming {
		SFENCE()
	}
	VZEROUPPER()
	RET()
}
