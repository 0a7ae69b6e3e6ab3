package model

import (
	"math"
	"math/bits"
)

// ringSegment is the size of the pieces in which the ring broadcasts.
const ringSegment = 32 << 10

// Collectives returns the algorithms that have a formula. For them n is the bytes of the message or the vector,
// or of all blocks of a rank together. Reducing 8 bytes is one flop.
func Collectives() []Work {
	return []Work{
		{"bcast", "binomial", "⌊log₂ p⌋·α + lg p·nβ", func(p int, n float64) cost { return cost{pairings(p), lg(p) * n, 0} }},
		{"bcast", "scatter-allgather", "(⌊log₂ p⌋ + p−1)·α + 2(p−1)/p·nβ", func(p int, n float64) cost {
			return cost{pairings(p) + float64(p-1), 2 * others(p) * n, 0}
		}},
		{"bcast", "ring", "(p−1)·α + (p−2+s)/s·nβ, s = ⌈n/32 KiB⌉", func(p int, n float64) cost {
			s := max(1, math.Ceil(n/ringSegment))
			return cost{float64(p - 1), (float64(p-2) + s) / s * n, 0}
		}},
		{"bcast", "linear", "α + (p−1)·nβ", func(p int, n float64) cost { return cost{1, float64(p-1) * n, 0} }},
		{"reduce", "binomial", "⌊log₂ p⌋·α + lg p·(nβ + nγ/8)", func(p int, n float64) cost {
			return cost{pairings(p), lg(p) * n, lg(p) * n / 8}
		}},
		{"reduce", "scatter-gather", "p·α + (p−1)/p·(2nβ + nγ/8)", func(p int, n float64) cost {
			return cost{float64(p), 2 * others(p) * n, others(p) * n / 8}
		}},
		{"allreduce", "recursive-doubling", "r·(α + nβ) + lg p·nγ/8, r = lg p (+1 unless p = 2ᵏ)", func(p int, n float64) cost {
			return cost{doublings(p), doublings(p) * n, lg(p) * n / 8}
		}},
		{"allreduce", "ring", "2(p−1)·α + (p−1)/p·(2nβ + nγ/8)", func(p int, n float64) cost {
			return cost{2 * float64(p-1), 2 * others(p) * n, others(p) * n / 8}
		}},
		{"allgather", "bruck", "lg p·α + (p−1)/p·nβ", func(p int, n float64) cost { return cost{lg(p), others(p) * n, 0} }},
		{"allgather", "ring", "(p−1)·α + (p−1)/p·nβ", oneByOne},
		{"alltoall", "pairwise", "(p−1)·α + (p−1)/p·nβ", oneByOne},
		{"alltoall", "scattered", "⌈(p−1)/32⌉·α + (p−1)/p·nβ", func(p int, n float64) cost {
			return cost{math.Ceil(float64(p-1) / 32), others(p) * n, 0}
		}},
		{"barrier", "dissemination", "lg p·α", func(p int, _ float64) cost { return cost{messages: lg(p)} }},
	}
}

func oneByOne(p int, n float64) cost { return cost{float64(p - 1), others(p) * n, 0} }

// pairings returns the base-2 logarithm, rounded down: the depth of a binomial tree.
func pairings(p int) float64 { return float64(bits.Len(uint(p)) - 1) }

// doublings returns the rounds of recursive doubling. Ranks beyond a power of two take one to join and one to be told.
func doublings(p int) float64 { return 2*lg(p) - pairings(p) }
