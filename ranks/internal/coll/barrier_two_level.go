package coll

// barrierTwoLevel has each host's ranks report to their leader, who lets them go when the leaders have met.
//
// Cost: lg h·α, with one message from each host in a round where dissemination has up to k.
func barrierTwoLevel(g *Group, _ Call) {
	h, leader := g.ledBy(0)
	h.local.runFlat(Gather, 0, Call{Blocks: Equal(h.local.size, 0), Root: leader})
	if h.local.rank == leader {
		h.leaders.runFlat(Barrier, 0, Call{})
	}
	h.local.runFlat(Bcast, 0, Call{Root: leader})
}
