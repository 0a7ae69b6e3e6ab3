package coll

import "math/bits"

// In the binomial tree rooted at rank 0, a rank's subtree is the reach ranks from itself on, as far
// as they exist. Its parent is rank-reach, and its children are rank+reach/2, rank+reach/4, ...
func (g *Group) reach() int {
	if g.rank == 0 {
		return 1 << bits.Len(uint(g.size-1))
	}
	return g.rank & -g.rank
}

// subtree returns the number of ranks in the subtree of rank, which has the given reach.
func (g *Group) subtree(rank, reach int) int { return min(reach, g.size-rank) }
