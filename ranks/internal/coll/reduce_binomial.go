package coll

// reduceBinomial combines whole vectors up a binomial tree.
//
// Cost: lg p·(α + nβ + nγ).
func reduceBinomial(group *Group, c Call) {
	g := group.rootedAt(c.Root)
	partial, reach := c.Send, g.reach()
	for step := 1; step < reach && g.rank+step < g.size; step *= 2 {
		sum, theirs := c.Recv, g.buffer(1, len(c.Send))
		if g.rank != 0 {
			sum = g.buffer(0, len(c.Send))
		}
		g.recv(theirs, g.rank+step)
		c.Op.Apply(sum, partial, theirs)
		partial = sum
	}
	if g.rank == 0 {
		move(c.Recv, partial)
	} else {
		g.send(partial, g.rank-reach)
	}
}
