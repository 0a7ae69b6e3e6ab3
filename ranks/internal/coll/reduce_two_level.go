package coll

// reduceTwoLevel reduces within each host, and then among the leaders, so that one vector leaves a host.
//
// Cost: that of a reduction on k ranks within a host, and of one on h, such as lg h·(α + nβ + nγ).
func reduceTwoLevel(g *Group, c Call) {
	h, leader := g.ledBy(c.Root)
	leads, sum := h.local.rank == leader, c.Recv
	if leads && g.rank != c.Root {
		sum = g.buffer(betweenLevels, len(c.Send))
	}
	h.local.runFlat(Reduce, len(c.Send), Call{Send: c.Send, Recv: sum, Op: c.Op, Root: leader})
	if leads {
		h.leaders.runFlat(Reduce, len(c.Send), Call{Send: sum[:len(c.Send)], Recv: c.Recv, Op: c.Op, Root: h.rootHost})
	}
}
