package coll

// alltoallPairwise deals with one sender and one receiver at a time, so that no link is crowded.
//
// Cost, with n all blocks of a rank: (p-1)·α + (p-1)/p·nβ.
func alltoallPairwise(g *Group, c Call) {
	copy(c.RecvBlocks.of(c.Recv, g.rank), c.Blocks.of(c.Send, g.rank))
	for step := 1; step < g.size; step++ {
		to, from := g.wrap(g.rank+step), g.wrap(g.rank-step)
		g.exchange(c.Blocks.of(c.Send, to), to, c.RecvBlocks.of(c.Recv, from), from)
	}
}
