package benchtest

import "github.com/flopdeck/flopdeck/ranks/internal/kernel"

// A Fault makes some kernels of a set add damage to a value that they write.
type Fault func(s *kernel.Set, damage float64)

// On returns the Kernels of a [Rig] in which one rank has the fault.
func (f Fault) On(faulty int, damage float64) func(rank int) *kernel.Set {
	return func(rank int) *kernel.Set {
		set := *kernel.Best()
		if rank == faulty {
			f(&set, damage)
		}
		return &set
	}
}

// The faults.
var (
	WrongProduct Fault = func(s *kernel.Set, damage float64) {
		sound := s.Multiply
		s.Multiply = func(tiles, k int, alpha float64, a, b []float64, beta float64, c []float64, stride int) {
			sound(tiles, k, alpha, a, b, beta, c, stride)
			c[0] += damage
		}
	}

	WrongTranspose Fault = func(s *kernel.Set, damage float64) {
		sound := s.TransposeAdd
		s.TransposeAdd = func(dst []float64, dstStride int, src []float64, srcStride, rows, cols int) {
			if sound(dst, dstStride, src, srcStride, rows, cols); rows > 0 && cols > 0 {
				dst[0] += damage
			}
		}
	}

	WrongButterfly Fault = func(s *kernel.Set, damage float64) {
		sound := s.Radix4
		s.Radix4 = func(rows []float64, blocks, quarter int, roots []complex128) {
			sound(rows, blocks, quarter, roots)
			rows[1] += damage
		}
	}

	// These spoil the calls that STREAM makes, and spare those within the caches, such as HPL's.
	WrongCopy  Fault = func(s *kernel.Set, damage float64) { s.Copy = wrongStream(s.Copy, damage) }
	WrongScale Fault = func(s *kernel.Set, damage float64) { s.Scale = wrongStream(s.Scale, damage) }
	WrongAdd   Fault = func(s *kernel.Set, damage float64) { s.Add = wrongStream(s.Add, damage) }
	WrongTriad Fault = func(s *kernel.Set, damage float64) { s.Triad = wrongStream(s.Triad, damage) }

	// LostUpdates has no use for an amount of damage: it leaves out an eighth of the work.
	LostUpdates Fault = func(s *kernel.Set, _ float64) {
		sound := *s
		s.UpdatePolynomial = func(table, streams []uint64, shift, rounds int) {
			sound.UpdatePolynomial(table, streams, shift, rounds*7/8)
		}
		s.UpdateLCG = func(table, streams []uint64, shift, rounds int) { sound.UpdateLCG(table, streams, shift, rounds*7/8) }
		s.ApplyUpdates = func(table, values []uint64, shift int, mask, first uint64) {
			sound.ApplyUpdates(table, values[len(values)/8:], shift, mask, first)
		}
	}
)

func wrongStream(sound kernel.Elementwise, damage float64) kernel.Elementwise {
	return func(dst []float64, q float64, x, y []float64, streaming bool) {
		if sound(dst, q, x, y, streaming); streaming {
			dst[len(dst)-1] += damage
		}
	}
}
