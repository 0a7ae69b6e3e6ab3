package coll

// inFlight bounds the partners that alltoallScattered deals with at once.
const inFlight = 32

// alltoallScattered starts many transfers at once, each rank beginning with a different partner.
//
// Cost, with n all blocks of a rank: at most (p-1)·α, as the latencies overlap, + (p-1)/p·nβ.
func alltoallScattered(g *Group, c Call) {
	for first := 1; first < g.size; first += inFlight {
		for step := first; step < min(first+inFlight, g.size); step++ {
			to, from := g.wrap(g.rank+step), g.wrap(g.rank-step)
			g.start(g.isend(c.Blocks.of(c.Send, to), to))
			g.start(g.irecv(c.RecvBlocks.of(c.Recv, from), from))
		}
		g.finishAll()
	}
	copy(c.RecvBlocks.of(c.Recv, g.rank), c.Blocks.of(c.Send, g.rank))
}
