package coll

// allreduceRing has each rank reduce one piece of the vector, and passes the pieces round a ring.
//
// Cost: 2·(p-1)·α + (p-1)/p·(2nβ + nγ), for any p.
func allreduceRing(g *Group, c Call) {
	pieces := split(g.size, len(c.Send), c.Op.ElementSize)
	mine := pieces.of(c.Recv, g.rank)
	reduceScatterPairwise(g, Call{Send: c.Send, Recv: mine, Blocks: pieces, Op: c.Op})
	allgatherRing(g, Call{Send: mine, Recv: c.Recv, Blocks: pieces})
}
