package coll

// gatherBinomial collects the blocks of each subtree and passes them up a binomial tree.
//
// Cost, with n all blocks together: lg p·α + (p-1)/p·nβ.
func gatherBinomial(group *Group, c Call) {
	g := group.rootedAt(c.Root)
	reach := g.reach()
	held := g.buffer(0, c.Blocks.span(group.rank, g.subtree(g.rank, reach)))
	copy(held, c.Send)
	for step := 1; step < reach && g.rank+step < g.size; step *= 2 {
		from, to := c.Blocks.span(group.rank, step), c.Blocks.span(group.rank, g.subtree(g.rank, 2*step))
		g.start(g.irecv(held[from:to], g.rank+step))
	}
	g.finishAll()
	if g.rank == 0 {
		c.Blocks.unrotate(c.Recv, held, c.Root)
	} else {
		g.send(held, g.rank-reach)
	}
}

// unrotate copies blocks that are held in an order starting with first into their own order.
func (b *Blocks) unrotate(dst, held []byte, first int) {
	n := copy(b.between(dst, first, b.parts), held)
	copy(dst, held[n:])
}
