package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// formula says which terms dst = q·x + y has beside x.
type formula struct{ scaled, added bool }

func (s isa) vectorKernels() {
	s.elementwise("copy", formula{})
	s.elementwise("scale", formula{scaled: true})
	s.elementwise("add", formula{added: true})
	s.elementwise("triad", formula{scaled: true, added: true})
	s.maxAbs()
}

const vectorsPerStep = 4

func (s isa) elementwise(name string, f formula) {
	TEXT(name+s.name, NOSPLIT, "func(dst []float64, q float64, x, y []float64, streaming bool)")
	Pragma("noescape")
	v := s.registers()
	q, scalarQ := v[15], reg.X15
	dst, x, y, n := base("dst"), base("x"), base("y"), length("dst")
	VBROADCASTSD(parameter("q"), q)
	either("streaming", func(streaming bool) {
		every(vectorsPerStep*s.lanes(), n, func() {
			for i := range vectorsPerStep {
				VMOVUPD(at(x, i*s.bytes()), v[i])
				f.apply(v[i], q, at(y, i*s.bytes()), VFMADD213PD, VMULPD, VADDPD)
				store(v[i], at(dst, i*s.bytes()), streaming)
			}
			advance(vectorsPerStep*s.bytes(), dst, x, y)
		})
		every(1, n, func() {
			VMOVSD(at(x, 0), reg.X0)
			f.apply(reg.X0, scalarQ, at(y, 0), VFMADD213SD, VMULSD, VADDSD)
			VMOVSD(reg.X0, at(dst, 0))
			advance(8, dst, x, y)
		})
	})
}

func (f formula) apply(x, q, y Op, multiplyAdd, multiply, add func(...Op)) {
	switch {
	case f.scaled && f.added:
		multiplyAdd(y, q, x)
	case f.scaled:
		multiply(q, x, x)
	case f.added:
		add(y, x, x)
	}
}

func (s isa) maxAbs() {
	TEXT("maxAbs"+s.name, NOSPLIT, "func(x []float64) float64")
	Pragma("noescape")
	v := s.registers()
	best, magnitude, scalarMagnitude := v[:vectorsPerStep], v[15], reg.X15
	x, n, allButSign := base("x"), length("x"), GP64()
	MOVQ(U64(1<<63-1), allButSign)
	VMOVQ(allButSign, scalarMagnitude)
	VBROADCASTSD(scalarMagnitude, magnitude)
	for _, b := range best {
		s.zero(b)
	}
	// VMAXPD returns its first operand here if either is NaN, so a NaN in x is passed over.
	every(vectorsPerStep*s.lanes(), n, func() {
		for i, b := range best {
			VANDPD(at(x, i*s.bytes()), magnitude, v[vectorsPerStep+i])
			VMAXPD(b, v[vectorsPerStep+i], b)
		}
		advance(vectorsPerStep*s.bytes(), x)
	})
	for _, b := range best[1:] {
		VMAXPD(b, best[0], best[0])
	}
	if s == avx512 {
		VEXTRACTF64X4(U8(1), reg.Z0, reg.Y1)
		VMAXPD(reg.Y1, reg.Y0, reg.Y0)
	}
	VEXTRACTF128(U8(1), reg.Y0, reg.X1)
	VMAXPD(reg.X1, reg.X0, reg.X0)
	VUNPCKHPD(reg.X0, reg.X0, reg.X1)
	VMAXSD(reg.X1, reg.X0, reg.X0)
	every(1, n, func() {
		VMOVSD(at(x, 0), reg.X1)
		VANDPD(scalarMagnitude, reg.X1, reg.X1)
		VMAXSD(reg.X0, reg.X1, reg.X0)
		advance(8, x)
	})
	VZEROUPPER()
	Store(reg.X0, ReturnIndex(0))
	RET()
}

func (s isa) addFloat32() {
	TEXT("addFloat32"+s.name, NOSPLIT, "func(dst, x, y []float32)")
	Pragma("noescape")
	v := s.registers()
	dst, x, y, n := base("dst"), base("x"), base("y"), length("dst")
	every(vectorsPerStep*s.bytes()/4, n, func() {
		for i := range vectorsPerStep {
			VMOVUPS(at(x, i*s.bytes()), v[i])
			VADDPS(at(y, i*s.bytes()), v[i], v[i])
			VMOVUPS(v[i], at(dst, i*s.bytes()))
		}
		advance(vectorsPerStep*s.bytes(), dst, x, y)
	})
	every(1, n, func() {
		VMOVSS(at(x, 0), reg.X0)
		VADDSS(at(y, 0), reg.X0, reg.X0)
		VMOVSS(reg.X0, at(dst, 0))
		advance(4, dst, x, y)
	})
	finish(false)
}
