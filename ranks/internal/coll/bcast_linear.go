package coll

// bcastLinear has the root send the whole message to every other rank, and none passes it on.
//
// Cost: (p-1)·(α + nβ), or α + (p-1)·nβ where the latencies overlap.
func bcastLinear(group *Group, c Call) {
	g := group.rootedAt(c.Root)
	if g.rank != 0 {
		g.recv(c.Recv, 0)
		return
	}
	for to := 1; to < g.size; to++ {
		g.start(g.isend(c.Recv, to))
	}
	g.finishAll()
}
