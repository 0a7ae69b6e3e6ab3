package coll

import "math/bits"

// A core is the largest power of two of a group's ranks, for algorithms that pair ranks by their bits.
// Each of the first extra members stands for two ranks: itself and the next.
type core struct {
	size, extra int
	// rank is the caller's place in the core, or -1 if it is represented by the rank before it.
	rank int
}

func (g *Group) core() core {
	c := core{size: 1 << (bits.Len(uint(g.size)) - 1)}
	c.extra = g.size - c.size
	switch {
	case g.rank >= 2*c.extra:
		c.rank = g.rank - c.extra
	case g.rank%2 == 0:
		c.rank = g.rank / 2
	default:
		c.rank = -1
	}
	return c
}

// member returns the group rank of place i, and the group's size for the place after the last.
func (c core) member(i int) int { return i + min(i, c.extra) }

// represents reports whether the caller also stands for the next rank.
func (c core) represents() bool { return c.rank >= 0 && c.rank < c.extra }

// fold reduces the vector of each rank outside the core into sum on the rank that stands for it.
// It returns the vector that the caller goes on with.
func (g *Group) fold(c core, mine, sum []byte, op Op) []byte {
	switch {
	case c.rank < 0:
		g.send(mine, g.rank-1)
	case c.represents():
		theirs := g.buffer(1, len(mine))
		g.recv(theirs, g.rank+1)
		op.Apply(sum, mine, theirs)
		return sum
	}
	return mine
}

// unfold gives each rank outside the core the whole result.
func (g *Group) unfold(c core, result []byte) {
	switch {
	case c.rank < 0:
		g.recv(result, g.rank-1)
	case c.represents():
		g.send(result, g.rank+1)
	}
}
