package coll

// allreduceHalvingDoubling scatters the reduction by recursive halving and gathers it by recursive
// doubling (Rabenseifner's method).
//
// Cost: 2·lg p·α + (p-1)/p·(2nβ + nγ), and 2nβ + nγ more if p is not a power of two.
func allreduceHalvingDoubling(g *Group, c Call) {
	core, pieces := g.core(), split(g.size, len(c.Send), c.Op.ElementSize)
	g.halve(core, c.Send, c.Recv, &pieces, c.Op)
	for bit := 1; core.rank >= 0 && bit < core.size; bit *= 2 {
		partner := core.member(core.rank ^ bit)
		g.exchange(core.share(c.Recv, &pieces, core.rank, bit), partner, core.share(c.Recv, &pieces, core.rank^bit, bit), partner)
	}
	g.unfold(core, c.Recv)
}
