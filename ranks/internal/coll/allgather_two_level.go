package coll

// longestPacked is the average block up to which a host's blocks travel in one message, through a scratch buffer.
const longestPacked = 32 << 10

// allgatherTwoLevel gathers each host's blocks on its leader, has the leaders trade them, and
// broadcasts the whole within each host.
//
// Cost, with n all blocks together: lg h·α for short blocks or (h-1)·α for long ones, + (h-1)/h·nβ,
// and a broadcast of n within a host.
func allgatherTwoLevel(g *Group, c Call) {
	h, leader := g.ledBy(0)
	c.Recv = c.Recv[:c.Blocks.Total()]
	if len(c.Recv) <= longestPacked*g.size {
		h.gatherPacked(c)
	} else {
		h.gatherInPlace(c)
	}
	h.local.runFlat(Bcast, len(c.Recv), Call{Recv: c.Recv, Root: leader})
}

// gatherPacked gives the first rank of each host all blocks, which it holds host by host and then sorts.
func (h *hosts) gatherPacked(c Call) {
	for i, rank := range h.ranks[h.leaders.rank] {
		h.localStarts[i+1] = h.localStarts[i] + c.Blocks.Size(rank)
	}
	local := Call{Send: c.Send, Blocks: Uneven(h.localStarts, 1)}
	size := local.Blocks.Total() / h.local.size
	if h.local.rank != 0 {
		h.local.runFlat(Gather, size, local)
		return
	}
	for host, ranks := range h.ranks {
		h.hostStarts[host+1] = h.hostStarts[host]
		for _, rank := range ranks {
			h.hostStarts[host+1] += c.Blocks.Size(rank)
		}
	}
	held, byHost := h.local.buffer(betweenLevels, len(c.Recv)), Uneven(h.hostStarts, 1)
	local.Recv = byHost.of(held, h.leaders.rank)
	h.local.runFlat(Gather, size, local)
	h.leaders.runFlat(Allgather, len(held)/h.leaders.size, Call{Send: local.Recv, Recv: held, Blocks: byHost})
	for _, ranks := range h.ranks {
		for _, rank := range ranks {
			held = held[copy(c.Blocks.of(c.Recv, rank), held):]
		}
	}
}

// gatherInPlace does the same round a ring of the leaders, with each block sent straight to where it belongs.
func (h *hosts) gatherInPlace(c Call) {
	local, ring := &h.local, &h.leaders
	if local.rank != 0 {
		local.send(c.Send, 0)
		return
	}
	passing := h.ranks[ring.rank]
	for i := 1; i < local.size; i++ {
		local.start(local.irecv(c.Blocks.of(c.Recv, passing[i]), i))
	}
	move(c.Blocks.of(c.Recv, passing[0]), c.Send)
	local.finishAll()
	for step := 1; step < ring.size; step++ {
		arriving := h.ranks[ring.wrap(ring.rank-step)]
		for _, rank := range arriving {
			ring.start(ring.irecv(c.Blocks.of(c.Recv, rank), ring.wrap(ring.rank-1)))
		}
		for _, rank := range passing {
			ring.start(ring.isend(c.Blocks.of(c.Recv, rank), ring.wrap(ring.rank+1)))
		}
		ring.finishAll()
		passing = arriving
	}
}
