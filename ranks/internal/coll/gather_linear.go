package coll

// gatherLinear has every rank send its block straight to the root, which needs no buffer.
//
// Cost, with n all blocks together: (p-1)·α + (p-1)/p·nβ.
func gatherLinear(g *Group, c Call) {
	if g.rank != c.Root {
		g.send(c.Send, c.Root)
		return
	}
	for step := 1; step < g.size; step++ {
		from := g.wrap(g.rank + step)
		g.start(g.irecv(c.Blocks.of(c.Recv, from), from))
	}
	move(c.Blocks.of(c.Recv, g.rank), c.Send)
	g.finishAll()
}
