package suites_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/shared"
)

// A fault makes some kernels of a set add damage to a value that they write.
type fault func(s *kernel.Set, damage float64)

func wrongProduct(s *kernel.Set, damage float64) {
	sound := s.Multiply
	s.Multiply = func(tiles, k int, alpha float64, a, b []float64, beta float64, c []float64, stride int) {
		sound(tiles, k, alpha, a, b, beta, c, stride)
		c[0] += damage
	}
}

func wrongTriad(s *kernel.Set, damage float64) {
	sound := s.Triad
	s.Triad = func(dst []float64, q float64, x, y []float64, streaming bool) {
		sound(dst, q, x, y, streaming)
		dst[len(dst)-1] += damage
	}
}

func wrongTranspose(s *kernel.Set, damage float64) {
	sound := s.TransposeAdd
	s.TransposeAdd = func(dst []float64, dstStride int, src []float64, srcStride, rows, cols int) {
		if sound(dst, dstStride, src, srcStride, rows, cols); rows > 0 && cols > 0 {
			dst[0] += damage
		}
	}
}

func wrongButterfly(s *kernel.Set, damage float64) {
	sound := s.Radix4
	s.Radix4 = func(rows []float64, blocks, quarter int, roots []complex128) {
		sound(rows, blocks, quarter, roots)
		rows[1] += damage
	}
}

// lostUpdates has no use for an amount of damage: it leaves out an eighth of the work.
func lostUpdates(s *kernel.Set, _ float64) {
	sound := *s
	s.UpdatePolynomial = func(table, streams []uint64, shift, rounds int) {
		sound.UpdatePolynomial(table, streams, shift, rounds*7/8)
	}
	s.UpdateLCG = func(table, streams []uint64, shift, rounds int) { sound.UpdateLCG(table, streams, shift, rounds*7/8) }
	s.ApplyUpdates = func(table, values []uint64, shift int, mask, first uint64) {
		sound.ApplyUpdates(table, values[len(values)/8:], shift, mask, first)
	}
}

// Rank 1 of two is the one that Single mode draws, and its fault must reach rank 0's verdict.
func TestAFaultyRankFailsEverySection(t *testing.T) {
	for command, spoil := range map[string]fault{
		"hpl n=120 nb=16": wrongProduct, "hpl n=120 nb=16 grid=2x1": wrongProduct, "dgemm n=50": wrongProduct,
		"stream n=1000": wrongTriad, "ptrans n=100": wrongTranspose, "fft n=4096": wrongButterfly, "randomaccess n=1024": lostUpdates,
		"gemm m=40 n=40 k=40": wrongProduct, "gemm m=40 n=40 k=40 algorithm=dot": wrongProduct,
	} {
		for _, damage := range []float64{1e-7, math.NaN(), math.Inf(1)} {
			for faulty := range 2 {
				t.Run(fmt.Sprintf("%s, off by %g on rank %d", command, damage, faulty), func(t *testing.T) {
					result := run(t, benchtest.Rig{Ranks: 2, Kernels: func(rank int) *kernel.Set {
						set := *kernel.Best()
						if rank == faulty {
							spoil(&set, damage)
						}
						return &set
					}}, command)
					for _, s := range result.Sections {
						want := shared.Failed
						if drawn := s.Figure(s.Name + "_Rank"); drawn != nil && drawn.Value.Int() != faulty {
							want = shared.Passed
						}
						for _, f := range s.Figures {
							if s.Verdict != want || f.Better != "" && f.Verdict != want {
								t.Fatalf("%s is %q and its %s %q, want %q", s.Name, s.Verdict, f.Key, f.Verdict, want)
							}
						}
					}
				})
			}
		}
	}
}
