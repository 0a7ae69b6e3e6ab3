package coll

// bcastBinomial sends the whole message down a binomial tree.
//
// Cost: lg p·(α + nβ).
func bcastBinomial(group *Group, c Call) {
	g := group.rootedAt(c.Root)
	reach := g.reach()
	if g.rank != 0 {
		g.recv(c.Recv, g.rank-reach)
	}
	for step := reach / 2; step > 0; step /= 2 {
		if g.rank+step < g.size {
			g.start(g.isend(c.Recv, g.rank+step))
		}
	}
	g.finishAll()
}
