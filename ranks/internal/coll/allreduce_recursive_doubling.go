package coll

// allreduceRecursiveDoubling trades whole vectors between ranks that differ in one bit.
//
// Cost: lg p·(α + nβ + nγ), and one more α + nβ if p is not a power of two.
func allreduceRecursiveDoubling(g *Group, c Call) {
	core := g.core()
	partial := g.fold(core, c.Send, c.Recv, c.Op)
	if core.rank >= 0 {
		theirs := g.buffer(1, len(c.Send))
		for bit := 1; bit < core.size; bit *= 2 {
			partner := core.member(core.rank ^ bit)
			g.exchange(partial, partner, theirs, partner)
			c.Op.Apply(c.Recv, partial, theirs)
			partial = c.Recv
		}
		move(c.Recv, partial)
	}
	g.unfold(core, c.Recv)
}
