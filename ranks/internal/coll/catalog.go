package coll

// Operation is a kind of collective.
type Operation uint8

// The operations. All but Alltoall take uneven blocks too.
const (
	Barrier Operation = iota
	Bcast
	Reduce
	Allreduce
	ReduceScatter
	Gather
	Scatter
	Allgather
	Alltoall
	Alltoallv
	// Operations is their number.
	Operations
)

type algorithm struct {
	name string
	run  func(*Group, Call)
}

// twoLevel names the algorithms that work within hosts, and among one rank of each.
const twoLevel = "two-level"

// catalog lists every algorithm. Each is valid for every call of its operation.
var catalog = [Operations]struct {
	name       string
	algorithms []algorithm
}{
	Barrier: {"barrier", []algorithm{{"dissemination", barrierDissemination}, {twoLevel, barrierTwoLevel}}},
	Bcast: {"bcast", []algorithm{
		{"binomial", bcastBinomial}, {"scatter-allgather", bcastScatterAllgather}, {"ring", bcastRing}, {"linear", bcastLinear},
		{twoLevel, bcastTwoLevel},
	}},
	Reduce: {"reduce", []algorithm{{"binomial", reduceBinomial}, {"scatter-gather", reduceScatterGather}, {twoLevel, reduceTwoLevel}}},
	Allreduce: {"allreduce", []algorithm{
		{"recursive-doubling", allreduceRecursiveDoubling}, {"halving-doubling", allreduceHalvingDoubling}, {"ring", allreduceRing},
		{twoLevel, allreduceTwoLevel},
	}},
	ReduceScatter: {"reduce-scatter", []algorithm{{"halving", reduceScatterHalving}, {"pairwise", reduceScatterPairwise}}},
	Gather:        {"gather", []algorithm{{"binomial", gatherBinomial}, {"linear", gatherLinear}}},
	Scatter:       {"scatter", []algorithm{{"binomial", scatterBinomial}, {"linear", scatterLinear}}},
	Allgather:     {"allgather", []algorithm{{"bruck", allgatherBruck}, {"ring", allgatherRing}, {twoLevel, allgatherTwoLevel}}},
	Alltoall: {"alltoall", []algorithm{
		{"bruck", alltoallBruck}, {"scattered", alltoallScattered}, {"pairwise", alltoallPairwise},
	}},
	Alltoallv: {"alltoallv", []algorithm{{"scattered", alltoallScattered}, {"pairwise", alltoallPairwise}}},
}

// String returns the operation's name.
func (op Operation) String() string { return catalog[op].name }

// Algorithms returns the names of the operation's algorithms.
func (op Operation) Algorithms() (names []string) {
	for _, a := range catalog[op].algorithms {
		names = append(names, a.name)
	}
	return names
}

// Run performs a collective. Size is what the choice of algorithm goes by, and must be the same
// on every rank: the bytes of the message, or of the average block.
func (g *Group) Run(op Operation, size int, call Call) {
	rules := g.Selector.rules[op][g.hosts.spread]
	chosen := choose(rules, g.size, size)
	g.Selector.last[op] = chosen
	if g.Engine.Trace != nil {
		g.Engine.Trace.Algorithm(chosen.name)
	}
	chosen.run(g, call)
}

// runFlat performs one level of a two-level algorithm. It is not bound by what is forced, nor recorded.
func (g *Group) runFlat(op Operation, size int, call Call) {
	choose(g.Selector.flat[op], g.size, size).run(g, call)
}
