package coll

// bcastScatterAllgather scatters p pieces down a binomial tree and passes them round a ring
// (van de Geijn's method), so that no rank sends the message more than twice.
//
// Cost: (lg p + p-1)·α + 2·(p-1)/p·nβ.
func bcastScatterAllgather(group *Group, c Call) {
	g := group.rootedAt(c.Root)
	pieces, reach := split(g.size, len(c.Recv), 1), g.reach()
	if g.rank != 0 {
		g.recv(pieces.between(c.Recv, g.rank, g.rank+g.subtree(g.rank, reach)), g.rank-reach)
	}
	for step := reach / 2; step > 0; step /= 2 {
		if child := g.rank + step; child < g.size {
			g.start(g.isend(pieces.between(c.Recv, child, child+g.subtree(child, step)), child))
		}
	}
	g.finishAll()
	allgatherRing(&g, Call{Send: pieces.of(c.Recv, g.rank), Recv: c.Recv, Blocks: pieces})
}
