package fft

import (
	"math"
	"math/bits"
)

// roots gives the powers of exp(-2πi/n) from two tables of about √n entries.
type roots struct {
	low, high []complex128
	shift     int
}

func newRoots(n int) roots {
	r := roots{shift: log2(n) / 2}
	r.low, r.high = make([]complex128, 1<<r.shift), make([]complex128, n>>r.shift)
	for k := range r.low {
		r.low[k] = root(k, n)
	}
	for k := range r.high {
		r.high[k] = root(k<<r.shift, n)
	}
	return r
}

// power returns exp(-2πik/n), for k below n.
func (r *roots) power(k int) complex128 { return r.high[k>>r.shift] * r.low[k&(len(r.low)-1)] }

// root computes exp(-2πik/n). Taking out whole quarter turns keeps the angle, and so its error, small.
func root(k, n int) complex128 {
	quarters := (8*k + n) / (2 * n)
	sin, cos := math.Sincos(math.Pi / 2 * float64(4*k-quarters*n) / float64(n))
	return complex(cos, -sin) * [4]complex128{1, -1i, -1, 1i}[quarters%4]
}

func log2(n int) int { return bits.Len(uint(n)) - 1 }

// reversed returns i, which is below the power of two n, with its bits in reverse order.
func reversed(i, n int) int { return int(bits.Reverse64(uint64(i)) >> 1 >> (63 - log2(n))) }
