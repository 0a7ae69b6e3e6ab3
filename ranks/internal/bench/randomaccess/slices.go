package randomaccess

import "math/bits"

// slicing cuts a table into one contiguous slice for each rank. The first ones are a word longer.
type slicing struct {
	shift       int
	mask        uint64
	short, long int // the words of a short slice, and the number of long ones
	// even is the log2 of a slice's words if all are equal, and otherwise -1.
	even int
}

func newSlicing(g Generator, words, ranks int) slicing {
	s := slicing{shift: g.shift(words), mask: uint64(words - 1), short: words / ranks, long: words % ranks, even: -1}
	if s.long == 0 {
		s.even = bits.TrailingZeros(uint(s.short))
	}
	return s
}

// first returns the word at which a rank's slice begins.
func (s *slicing) first(rank int) int { return rank*s.short + min(rank, s.long) }

// owner returns the rank that holds the word that v updates.
func (s *slicing) owner(v uint64) int {
	word := int(v >> (s.shift & 63) & s.mask)
	switch {
	case s.even >= 0:
		return word >> (s.even & 63)
	case word < s.long*(s.short+1):
		return word / (s.short + 1)
	default:
		return (word - s.long) / s.short
	}
}
