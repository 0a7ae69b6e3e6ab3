package coll

// allgatherBruck doubles what each rank holds by fetching as much from the rank that far ahead.
//
// Cost, with n all blocks together: lg p·α + (p-1)/p·nβ for any p, and a local copy of n.
func allgatherBruck(g *Group, c Call) {
	held := g.buffer(0, c.Blocks.Total())
	filled := copy(held, c.Send)
	for distance := 1; distance < g.size; distance *= 2 {
		count := min(distance, g.size-distance)
		end := c.Blocks.span(g.rank, distance+count)
		g.exchange(held[:c.Blocks.span(g.rank, count)], g.wrap(g.rank-distance), held[filled:end], g.wrap(g.rank+distance))
		filled = end
	}
	c.Blocks.unrotate(c.Recv, held, g.rank)
}
