package coll

// bcastTwoLevel broadcasts among the leaders, and then within each host, so that a host gets the message once.
//
// Cost: that of a broadcast on h ranks, such as lg h·(α + nβ), and of one on k within a host.
func bcastTwoLevel(g *Group, c Call) {
	h, leader := g.ledBy(c.Root)
	if h.local.rank == leader {
		h.leaders.runFlat(Bcast, len(c.Recv), Call{Recv: c.Recv, Root: h.rootHost})
	}
	h.local.runFlat(Bcast, len(c.Recv), Call{Recv: c.Recv, Root: leader})
}
