package coll

// reduceScatterHalving has pairs of ranks trade the halves of what is left, until each holds its block.
//
// Cost, with n the whole vector: lg p·α + (p-1)/p·(nβ + nγ), and α + nβ + nγ more if p is not a power of two.
func reduceScatterHalving(g *Group, c Call) {
	core, sum := g.core(), g.buffer(0, len(c.Send))
	g.halve(core, c.Send, sum, &c.Blocks, c.Op)
	if core.rank < 0 {
		g.recv(c.Recv, g.rank-1)
		return
	}
	copy(c.Recv, c.Blocks.of(sum, g.rank))
	if core.represents() {
		g.send(c.Blocks.of(sum, g.rank+1), g.rank+1)
	}
}

// halve leaves, in sum on each member of the core, the reduced blocks of the ranks that it stands for.
func (g *Group) halve(c core, mine, sum []byte, blocks *Blocks, op Op) {
	partial := g.fold(c, mine, sum, op)
	if c.size == 1 {
		move(sum, partial)
	}
	for bit := c.size / 2; c.rank >= 0 && bit > 0; bit /= 2 {
		kept, partner := c.share(partial, blocks, c.rank, bit), c.member(c.rank^bit)
		theirs := g.buffer(1, len(kept))
		g.exchange(c.share(partial, blocks, c.rank^bit, bit), partner, theirs, partner)
		op.Apply(c.share(sum, blocks, c.rank, bit), kept, theirs)
		partial = sum
	}
}

// share returns the blocks of the aligned run of width places in the core that holds place i.
func (c core) share(vector []byte, blocks *Blocks, i, width int) []byte {
	first := i &^ (width - 1)
	return blocks.between(vector, c.member(first), c.member(first+width))
}
