package check

import (
	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/dgemm"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/hpl"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/stream"
	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/dist"
)

// node is the ranks of one host.
type node struct {
	env   bench.Env
	ranks *comm.Comm
	grid  *dist.Grid
	sizes sizes
}

// newNode must be called by all ranks.
func (t *test) newNode(e *bench.Env) *node {
	n := &node{env: *e, ranks: e.World.Split(t.hosts[e.World.Rank()], 0)}
	n.env.Live = &bench.Live{} // the progress of one test is not that of the step
	n.sizes = t.sizes(n.ranks.Size())
	n.grid = dist.NewGrid(n.ranks, n.sizes.grid, n.ranks.Rank(), false)
	return n
}

// agree tells all ranks of the node whether its first rank wants another test.
func (n *node) agree(more bool) bool { return bench.AsFirstSays(n.ranks, more) }

// measure runs the three tests on all ranks of the node. Its rates are those of the whole node.
func (n *node) measure() (r reading) {
	record := func(i int, rate float64, passed bool) {
		r.rates[i], r.wrong[i] = rate, !bench.Everywhere(n.ranks, passed)
	}
	rate, passed := dgemm.Measure(&n.env, n.sizes.dgemm)
	record(dgemmRate, comm.AllreduceOne(n.ranks, rate, comm.Sum), passed)
	rate, passed = stream.Measure(&n.env, n.ranks, n.sizes.stream)
	record(streamRate, comm.AllreduceOne(n.ranks, rate, comm.Sum), passed)
	n.ranks.Phase("HPL")
	rate, passed = hpl.Measure(&n.env, n.grid, n.sizes.hpl)
	record(hplRate, rate, passed)
	n.ranks.Phase("")
	return r
}
