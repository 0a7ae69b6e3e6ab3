package coll

import "slices"

// A spread is the way in which a group's ranks lie on hosts, as far as the choice of algorithm depends on it.
type spread uint8

const (
	oneLevel  spread = iota // all on one host, or each on its own
	twoLevels               // on several hosts, of which some have several
	spreads
)

// hosts divides a group for the two-level algorithms. Its hosts are numbered in the order of their first ranks.
type hosts struct {
	spread spread
	of     []int   // by rank
	ranks  [][]int // by host, in order

	// local has the ranks of the caller's host. In leaders, which has one of each, the caller stands for its host.
	// They share the group's context: two ranks meet in at most one of them.
	local, leaders Group
	rootHost       int // the one whose leader may be another than its first rank

	localStarts, hostStarts []int // room for the blocks of a call
}

// newHosts takes the host of each rank of the engine, or nil if there is only one.
func newHosts(g Group, engineHosts []int) *hosts {
	h, numbers := &hosts{of: make([]int, g.size)}, map[int]int{}
	for rank, member := range g.members {
		host := 0
		if engineHosts != nil {
			host = engineHosts[member]
		}
		if _, known := numbers[host]; !known {
			numbers[host], h.ranks = len(h.ranks), append(h.ranks, nil)
		}
		h.of[rank] = numbers[host]
		h.ranks[h.of[rank]] = append(h.ranks[h.of[rank]], rank)
	}
	if len(h.ranks) > 1 && len(h.ranks) < g.size {
		h.spread = twoLevels
	}
	near, first := h.ranks[h.of[g.rank]], make([]int, len(h.ranks))
	for host, ranks := range h.ranks {
		first[host] = ranks[0]
	}
	h.local, h.leaders = g.part(near, slices.Index(near, g.rank)), g.part(first, h.of[g.rank])
	h.localStarts, h.hostStarts = make([]int, len(near)+1), make([]int, len(first)+1)
	return h
}

// part returns the group of some of the ranks, among which the caller is number rank.
func (g *Group) part(ranks []int, rank int) Group {
	part := *g
	part.members, part.rank, part.size = make([]int, len(ranks)), rank, len(ranks)
	for i, rank := range ranks {
		part.members[i] = g.members[rank]
	}
	return part
}

// ledBy makes root the leader of its host, which saves a hop, and the first rank that of every other.
// It returns the place of the caller's leader in the local group.
func (g *Group) ledBy(root int) (h *hosts, leader int) {
	h = g.hosts
	h.leaders.members[h.rootHost] = g.members[h.ranks[h.rootHost][0]]
	h.rootHost = h.of[root]
	h.leaders.members[h.rootHost] = g.members[root]
	if h.rootHost == h.leaders.rank {
		leader, _ = slices.BinarySearch(h.ranks[h.rootHost], root)
	}
	return h, leader
}
