package coll

// barrierDissemination signals the rank 1, 2, 4, ... places ahead, and so hears of everybody.
//
// Cost: lg p·α.
func barrierDissemination(g *Group, _ Call) {
	for distance := 1; distance < g.size; distance *= 2 {
		g.exchange(nil, g.wrap(g.rank+distance), nil, g.wrap(g.rank-distance))
	}
}
