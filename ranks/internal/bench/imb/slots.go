package imb

import "math"

// cache is what -off_cache says of the machine, in bytes. The zero cache turns it off.
type cache struct {
	size float64
	line int
}

// slots is a buffer, or with -off_cache enough of them that each has left the cache when its turn comes again.
type slots struct {
	length, spacing, count int
	memory                 []byte
}

// slots lays out the buffers of some length for so many repetitions.
func (c cache) slots(length, repetitions int) slots {
	if c.size == 0 {
		return slots{length: length, spacing: length, count: 1}
	}
	spacing := ((length+c.line-1)/c.line + 1) * c.line
	return slots{length: length, spacing: spacing, count: min(repetitions, int(math.Ceil(2*c.size/float64(spacing))))}
}

func (s *slots) bytes() int { return s.count * s.spacing }

// at returns the buffer of repetition i.
func (s *slots) at(i int) []byte {
	if s.count == 1 { // spares the timed loop a division
		return s.memory[:s.length]
	}
	return s.memory[i%s.count*s.spacing:][:s.length]
}
