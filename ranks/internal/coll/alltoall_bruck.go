package coll

// alltoallBruck moves a block that must travel d ranks by the powers of two that make up d.
// All blocks must have one size.
//
// Cost, with n all blocks of a rank: lg p·(α + n/2·β), for any p.
func alltoallBruck(g *Group, c Call) {
	// Slot d of held is the block that travels d ranks.
	held, transit := g.buffer(0, len(c.Send)), g.buffer(1, len(c.Send))
	out, in := transit[:len(transit)/2], transit[len(transit)/2:]
	n := copy(held, c.Blocks.between(c.Send, g.rank, g.size))
	copy(held[n:], c.Send)
	for bit := 1; bit < g.size; bit *= 2 {
		packed := 0
		for d := bit; d < g.size; d += 2 * bit {
			packed += copy(out[packed:], c.Blocks.between(held, d, min(d+bit, g.size)))
		}
		g.exchange(out[:packed], g.wrap(g.rank+bit), in[:packed], g.wrap(g.rank-bit))
		unpacked := 0
		for d := bit; d < g.size; d += 2 * bit {
			unpacked += copy(c.Blocks.between(held, d, min(d+bit, g.size)), in[unpacked:])
		}
	}
	for d := range g.size {
		copy(c.Blocks.of(c.Recv, g.wrap(g.rank-d)), c.Blocks.of(held, d))
	}
}
