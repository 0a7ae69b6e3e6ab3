package randomaccess

import (
	"math/bits"

	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/ranks/internal/lcg"
)

// Generator is one of the two prescribed streams of values. Both start from v(0) = 1.
type Generator bool

// The generators. The plain one picks a word by the low bits of a value, and the LCG by the high bits.
const (
	Plain Generator = false
	LCG   Generator = true
)

// name returns the test's name in HPCC's sections and keys.
func (g Generator) name() string {
	if g == LCG {
		return "RandomAccess_LCG"
	}
	return "RandomAccess"
}

// label returns the test's name on pages.
func (g Generator) label() string {
	if g == LCG {
		return "RandomAccess LCG"
	}
	return "RandomAccess"
}

// shift returns the lowest bit of a value that picks a word of a table.
func (g Generator) shift(words int) int {
	if g == LCG {
		return (64 - bits.TrailingZeros(uint(words))) % 64
	}
	return 0
}

func (g Generator) next(v uint64) uint64 {
	if g == LCG {
		return kernel.NextLCG(v)
	}
	return kernel.NextPolynomial(v)
}

// at returns v(k).
func (g Generator) at(k int) uint64 {
	if g == LCG {
		return lcg.Wide.Times(k).Next(1)
	}
	// v(k) is x^k modulo x^64 + x² + x + 1 over GF(2), and a step multiplies by x.
	v := uint64(1)
	for bit := bits.Len(uint(k)) - 1; bit >= 0; bit-- {
		square := uint64(0)
		for i := 63; i >= 0; i-- {
			square = kernel.NextPolynomial(square) ^ v&-(v>>i&1)
		}
		if v = square; k>>bit&1 == 1 {
			v = kernel.NextPolynomial(v)
		}
	}
	return v
}
