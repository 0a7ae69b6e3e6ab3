package coll

// allgatherTwoLevel gathers each host's blocks on its leader, has the leaders trade them, and
// broadcasts the whole within each host.
//
// Cost, with n all blocks together: lg h·α or (h-1)·α, + (h-1)/h·nβ, and a broadcast of n within a host.
// A leader also copies n, unless each host's ranks are consecutive.
func allgatherTwoLevel(g *Group, c Call) {
	h, leader := g.ledBy(0)
	whole := c.Recv[:c.Blocks.Total()]
	for i, rank := range h.ranks[h.leaders.rank] {
		h.localStarts[i+1] = h.localStarts[i] + c.Blocks.Size(rank)
	}
	gather := Call{Send: c.Send, Blocks: Uneven(h.localStarts, 1), Root: leader}
	if size := gather.Blocks.Total() / h.local.size; h.local.rank != leader {
		h.local.runFlat(Gather, size, gather)
	} else {
		held, byHost := whole, h.blocksByHost(&c.Blocks)
		if !h.inOrder {
			held = g.buffer(betweenLevels, len(whole))
		}
		gather.Recv = byHost.of(held, h.leaders.rank)
		h.local.runFlat(Gather, size, gather)
		h.leaders.runFlat(Allgather, len(whole)/h.leaders.size, Call{Send: gather.Recv, Recv: held, Blocks: byHost})
		if !h.inOrder {
			h.sortByRank(whole, held, &c.Blocks)
		}
	}
	h.local.runFlat(Bcast, len(whole), Call{Recv: whole, Root: leader})
}

// blocksByHost returns blocks that each hold those of one host's ranks.
func (h *hosts) blocksByHost(blocks *Blocks) Blocks {
	for host, ranks := range h.ranks {
		h.hostStarts[host+1] = h.hostStarts[host]
		for _, rank := range ranks {
			h.hostStarts[host+1] += blocks.Size(rank)
		}
	}
	return Uneven(h.hostStarts, 1)
}

// sortByRank copies blocks that are held host by host into their own order.
func (h *hosts) sortByRank(dst, held []byte, blocks *Blocks) {
	for _, ranks := range h.ranks {
		for _, rank := range ranks {
			held = held[copy(blocks.of(dst, rank), held):]
		}
	}
}
