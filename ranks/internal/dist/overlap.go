package dist

import "github.com/flopdeck/flopdeck/ranks/internal/blas"

// within returns, as local indices of a, those that are in b too.
func (a indices) within(b indices) indices {
	step := b.step / gcd(a.step, b.step)
	for local := 0; local < min(step, a.count) && b.count > 0; local++ {
		if (a.first+local*a.step-b.first)%b.step == 0 {
			return indices{local, step, (a.count - local + step - 1) / step}
		}
	}
	return indices{step: 1}
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// overlap is the part of a rank's local entries that another place holds in another layout.
type overlap struct {
	local      blas.Matrix
	rows, cols indices
}

// sharedWith returns the caller's entries of s that the place holds of other, a matrix of the same size.
func (s spread) sharedWith(other spread, at Place) overlap {
	g := s.grid
	return overlap{s.Local, s.rows.held(g, g.Me).within(other.rows.held(g, at)), s.cols.held(g, g.Me).within(other.cols.held(g, at))}
}

func (o overlap) size() int { return o.rows.count * o.cols.count }

// each calls do for every column: entries holds its members at intervals of step, and packed has them side by side.
func (o overlap) each(packed []float64, do func(entries []float64, step int, packed []float64)) {
	for j := 0; j < o.cols.count && o.rows.count > 0; j++ {
		do(o.local.Col(o.cols.first + j*o.cols.step)[o.rows.first:], o.rows.step, packed[j*o.rows.count:][:o.rows.count])
	}
}

func pack(entries []float64, step int, packed []float64) {
	if step == 1 {
		copy(packed, entries)
		return
	}
	for i := range packed {
		packed[i] = entries[i*step]
	}
}

func unpack(entries []float64, step int, packed []float64) {
	if step == 1 {
		copy(entries, packed)
		return
	}
	for i, x := range packed {
		entries[i*step] = x
	}
}

func accumulate(entries []float64, step int, packed []float64) {
	for i, x := range packed {
		entries[i*step] += x
	}
}
