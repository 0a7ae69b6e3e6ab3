package coll

// scatterBinomial sends the blocks of each subtree down a binomial tree.
//
// Cost, with n all blocks together: lg p·α + (p-1)/p·nβ.
func scatterBinomial(group *Group, c Call) {
	g := group.rootedAt(c.Root)
	reach := g.reach()
	held := g.buffer(0, c.Blocks.span(group.rank, g.subtree(g.rank, reach)))
	if g.rank == 0 {
		n := copy(held, c.Blocks.between(c.Send, c.Root, g.size))
		copy(held[n:], c.Send)
	} else {
		g.recv(held, g.rank-reach)
	}
	for step := reach / 2; step > 0; step /= 2 {
		if g.rank+step < g.size {
			from, to := c.Blocks.span(group.rank, step), c.Blocks.span(group.rank, g.subtree(g.rank, 2*step))
			g.start(g.isend(held[from:to], g.rank+step))
		}
	}
	copy(c.Recv, held)
	g.finishAll()
}
