package coll

// reduceScatterGather has each rank reduce one piece of the vector, and gathers the pieces.
//
// Cost: 2·(p-1)·α + (p-1)/p·(2nβ + nγ).
func reduceScatterGather(g *Group, c Call) {
	pieces := split(g.size, len(c.Send), c.Op.ElementSize)
	var mine []byte
	if g.rank == c.Root {
		mine = pieces.of(c.Recv, g.rank)
	} else {
		mine = g.buffer(0, pieces.Size(g.rank))
	}
	reduceScatterPairwise(g, Call{Send: c.Send, Recv: mine, Blocks: pieces, Op: c.Op})
	gatherLinear(g, Call{Send: mine, Recv: c.Recv, Blocks: pieces, Root: c.Root})
}
