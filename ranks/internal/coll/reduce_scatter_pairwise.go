package coll

// reduceScatterPairwise sends every other rank its block directly, one partner at a time.
//
// Cost, with n the whole vector: (p-1)·α + (p-1)/p·(nβ + nγ).
func reduceScatterPairwise(g *Group, c Call) {
	partial := c.Blocks.of(c.Send, g.rank)
	for step := 1; step < g.size; step++ {
		to, theirs := g.wrap(g.rank+step), c.Recv
		if aliased(partial, c.Recv) {
			theirs = g.buffer(1, len(c.Recv))
		}
		g.exchange(c.Blocks.of(c.Send, to), to, theirs, g.wrap(g.rank-step))
		c.Op.Apply(c.Recv, partial, theirs)
		partial = c.Recv
	}
	move(c.Recv, partial)
}
