// Package lcg steps linear congruential generators, by one value or by many at once.
package lcg

import "github.com/flopdeck/flopdeck/ranks/internal/kernel"

// Step maps a state s to Mul·s + Add, modulo 2^64. The low bits are a generator with a smaller modulus.
type Step struct{ Mul, Add uint64 }

// Wide is the 64-bit generator of HPL and of RandomAccess's LCG variant.
var Wide = Step{kernel.LCGMultiplier, 1}

// Next returns the state after s.
func (f Step) Next(s uint64) uint64 { return f.Mul*s + f.Add }

// Times returns the step that equals k of f.
func (f Step) Times(k int) Step {
	total := Step{Mul: 1}
	for ; k > 0; k >>= 1 {
		if k&1 == 1 {
			total = Step{f.Mul * total.Mul, f.Next(total.Add)}
		}
		f = Step{f.Mul * f.Mul, f.Next(f.Add)}
	}
	return total
}

// Fill sets x to values that are uniform between low and high, and returns the state to go on from.
func Fill(x []float64, low, high float64, state uint64) uint64 {
	scale := (high - low) / (1 << 53)
	for i := range x {
		state = kernel.NextLCG(state)
		x[i] = low + scale*float64(int64(state>>11))
	}
	return state
}
