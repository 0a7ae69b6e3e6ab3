package coll

// ringSegment is the longest message that shared memory sends without waiting for its receive.
const ringSegment = 32 << 10

// bcastRing passes the message from each rank to the next in segments. A rank sends one on
// while it receives the following, so that all links work at once when the pipeline is full.
//
// Cost, with s = ⌈n / 32 KiB⌉ segments: (p-2+s)·(α + nβ/s), or (p-1)·α + (p-2+s)·nβ/s where the latencies overlap.
func bcastRing(group *Group, c Call) {
	g := group.rootedAt(c.Root)
	count := max(1, (len(c.Recv)+ringSegment-1)/ringSegment)
	segments := split(count, len(c.Recv), 1)
	for i := range count {
		segment := segments.of(c.Recv, i)
		if g.rank > 0 {
			g.recv(segment, g.rank-1)
		}
		g.finishAll()
		if g.rank+1 < g.size {
			g.start(g.isend(segment, g.rank+1))
		}
	}
	g.finishAll()
}
