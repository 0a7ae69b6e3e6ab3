package coll

// allgatherRing passes every block round a ring, straight into its place.
//
// Cost, with n all blocks together: (p-1)·α + (p-1)/p·nβ.
func allgatherRing(g *Group, c Call) {
	passing := c.Send
	for step := 1; step < g.size; step++ {
		arriving := c.Blocks.of(c.Recv, g.wrap(g.rank-step))
		g.exchange(passing, g.wrap(g.rank+1), arriving, g.wrap(g.rank-1))
		passing = arriving
	}
	move(c.Blocks.of(c.Recv, g.rank), c.Send)
}
