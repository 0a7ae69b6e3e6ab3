package coll

// allreduceTwoLevel reduces within each host, combines the leaders' sums, and broadcasts within each host.
//
// Cost: that of an allreduce on h ranks, such as lg h·(α + nβ + nγ), and of a reduction and a broadcast
// on k within a host. In a flat algorithm up to k ranks share a host's link, which makes its β up to k times as large.
func allreduceTwoLevel(g *Group, c Call) {
	h, leader := g.ledBy(0)
	sum, size := c.Recv[:len(c.Send)], len(c.Send)-c.Op.ElementSize // one element cannot be split
	h.local.runFlat(Reduce, size, Call{Send: c.Send, Recv: sum, Op: c.Op, Root: leader})
	if h.local.rank == leader {
		h.leaders.runFlat(Allreduce, size, Call{Send: sum, Recv: sum, Op: c.Op})
	}
	h.local.runFlat(Bcast, len(sum), Call{Recv: sum, Root: leader})
}
