// Package coll holds the collective algorithms, one to a file, and the table that chooses among them.
// They use point-to-point calls only, and work for any number of ranks.
//
// Costs are given for p ranks and n bytes: α is the latency of a message, β the time to send
// a byte and γ the time to reduce one; lg is the base-2 logarithm, rounded up. On h hosts with up
// to k ranks each, α and β are the network's, and those within a host are taken to be small beside them.
package coll

import (
	"slices"

	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
)

// Workspace is what all groups of one rank share.
type Workspace struct {
	Engine  *p2p.Engine
	scratch [3]struct {
		arena mem.Arena
		bytes []byte
	}
	requests []*p2p.Request
}

// betweenLevels is the scratch buffer in which a two-level algorithm keeps data while a flat one has the others.
const betweenLevels = 2

// buffer returns one of the scratch buffers. It allocates only when asked for more than ever before.
func (w *Workspace) buffer(which, size int) []byte {
	s := &w.scratch[which]
	if len(s.bytes) < size {
		s.arena.Release()
		s.bytes = mem.Make[byte](&s.arena, max(size, 4096))
	}
	return s.bytes[:size]
}

// Reserve grows the scratch buffers now, so that no timed collective of up to size bytes has to.
func (w *Workspace) Reserve(size int) {
	for which := range betweenLevels {
		w.buffer(which, size)
	}
	if slices.ContainsFunc(w.Engine.Traits().Hosts, func(host int) bool { return host != 0 }) {
		w.buffer(betweenLevels, size)
	}
}

// Release frees the scratch buffers.
func (w *Workspace) Release() {
	for i := range w.scratch {
		w.scratch[i].arena.Release()
		w.scratch[i].bytes = nil
	}
}

// Group is a set of ranks with a context of its own for their collectives.
type Group struct {
	*Workspace
	Selector *Selector
	members  []int // ranks in the engine
	context  uint32
	rank     int
	size     int
	shift    int    // the member that counts as rank 0
	hosts    *hosts // nil in the groups that it holds
}

// NewGroup returns the group of the given engine ranks, among which the caller is number rank.
func NewGroup(w *Workspace, selector *Selector, members []int, rank int, context uint32) Group {
	g := Group{Workspace: w, Selector: selector, members: members, context: context, rank: rank, size: len(members)}
	g.hosts = newHosts(g, w.Engine.Traits().Hosts)
	return g
}

// rootedAt returns the group renumbered so that root is rank 0.
func (g *Group) rootedAt(root int) Group {
	rooted := *g
	rooted.rank, rooted.shift = g.wrap(g.rank-root), root
	return rooted
}

// wrap brings a rank that is less than one turn out of range back into it.
func (g *Group) wrap(rank int) int {
	switch {
	case rank < 0:
		return rank + g.size
	case rank >= g.size:
		return rank - g.size
	}
	return rank
}

// Every rank calls collectives in the same order and messages keep theirs, so one tag serves all.
const tag = 0

func (g *Group) isend(b []byte, to int) *p2p.Request {
	return g.Engine.Isend(b, g.members[g.wrap(to+g.shift)], tag, g.context)
}

func (g *Group) irecv(b []byte, from int) *p2p.Request {
	return g.Engine.Irecv(b, g.members[g.wrap(from+g.shift)], tag, g.context)
}

func (g *Group) send(b []byte, to int)   { g.Engine.Finish(g.isend(b, to)) }
func (g *Group) recv(b []byte, from int) { g.Engine.Finish(g.irecv(b, from)) }

func (g *Group) exchange(out []byte, to int, in []byte, from int) {
	sending := g.isend(out, to)
	g.recv(in, from)
	g.Engine.Finish(sending)
}

// start keeps a request for finishAll.
func (g *Group) start(r *p2p.Request) { g.requests = append(g.requests, r) }

func (g *Group) finishAll() {
	for _, r := range g.requests {
		g.Engine.Finish(r)
	}
	g.requests = g.requests[:0]
}
