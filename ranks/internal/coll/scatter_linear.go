package coll

// scatterLinear has the root send every rank its block directly, which needs no buffer.
//
// Cost, with n all blocks together: (p-1)·α + (p-1)/p·nβ.
func scatterLinear(g *Group, c Call) {
	if g.rank != c.Root {
		g.recv(c.Recv, c.Root)
		return
	}
	for step := 1; step < g.size; step++ {
		to := g.wrap(g.rank + step)
		g.start(g.isend(c.Blocks.of(c.Send, to), to))
	}
	move(c.Recv, c.Blocks.of(c.Send, g.rank))
	g.finishAll()
}
