package imb

import "github.com/flopdeck/flopdeck/ranks/internal/coll"

// kind says which process counts a benchmark runs on, and how it is timed.
type kind uint8

const (
	pair kind = iota
	ring
	band
	barrier
	collective
	local
)

// perRank is the length of a buffer that has one block for each rank.
const perRank = -1

// benchmark is one of IMB-MPI1's.
type benchmark struct {
	name, about string
	kind        kind
	// out and in are the lengths of the send and the receive buffer, in blocks of the table's size.
	out, in int
	// factor is how many times the size counts towards throughput. It is 0 where there is none.
	factor float64
	// op is the operation of a collective or the barrier.
	op coll.Operation
	// halved marks a repetition that is a round trip, of which one way is reported.
	halved bool
	// indexed marks a call whose block offsets MPI holds in 32 bits.
	indexed                 bool
	rooted, sums, onRequest bool
	// repeat is one repetition, and verify looks at what it received.
	repeat, verify func(t *trial, i int)
}

const (
	aboutPingPong = "One rank sends a message and another answers it; the time is half of that round trip"
	aboutPingPing = "Two ranks send each other a message at once, and throughput counts one of the two"
	anySource     = ", with receives that accept any source"
	namedSource   = ", with receives that name their source"
	withCounts    = ", through the call that takes a count for each rank"

	aboutReduceScatter = "All ranks sum their vectors, and each keeps one block of the result, whose size is shown"
	aboutAllgather     = "Every rank gives a block of the size shown and gets those of all"
	aboutGather        = "The root collects a block of the size shown from every rank"
	aboutScatter       = "The root hands every rank its own block of the size shown"
	aboutAlltoall      = "Every rank sends every rank its own block of the size shown"
)

// catalog is in the order in which IMB runs them.
var catalog = []*benchmark{
	{name: "PingPong", about: aboutPingPong, kind: pair, out: 1, in: 1, factor: 1, halved: true, repeat: pingPong(named), verify: fromPartner},
	{name: "PingPing", about: aboutPingPing, kind: pair, out: 1, in: 1, factor: 1, repeat: pingPing(named), verify: fromPartner},
	{
		name: "Sendrecv", about: "Each rank of a ring sends to the right while it receives from the left, so throughput counts the size twice",
		kind: ring, out: 1, in: 1, factor: 2, repeat: sendrecv, verify: fromLeft,
	},
	{
		name: "Exchange", about: "Each rank of a ring sends to both neighbours and receives from both, so throughput counts the size 4 times",
		kind: ring, out: 2, in: 1, factor: 4, repeat: exchange, verify: fromRight,
	},
	{
		name: "Allreduce", about: "All ranks sum their vectors, and every rank gets the result",
		kind: collective, op: coll.Allreduce, out: 1, in: 1, sums: true, repeat: allreduce, verify: wholeSum,
	},
	{
		name: "Reduce", about: "All ranks sum their vectors, and the root gets the result",
		kind: collective, op: coll.Reduce, out: 1, in: 1, sums: true, rooted: true, repeat: reduce, verify: onRoot(wholeSum),
	},
	{
		name: "Reduce_local", about: "Each rank adds one vector to another, without any message",
		kind: local, out: 1, in: 1, sums: true, repeat: reduceLocal, verify: localSum,
	},
	{
		name: "Reduce_scatter", about: aboutReduceScatter + withCounts,
		kind: collective, op: coll.ReduceScatter, out: perRank, in: 1, sums: true, indexed: true, repeat: reduceScatter, verify: blockOfSum,
	},
	{
		name: "Reduce_scatter_block", about: aboutReduceScatter,
		kind: collective, op: coll.ReduceScatter, out: perRank, in: 1, sums: true, repeat: reduceScatterBlock, verify: blockOfSum,
	},
	{name: "Allgather", about: aboutAllgather, kind: collective, op: coll.Allgather, out: 1, in: perRank, repeat: allgather, verify: fromAll},
	{
		name: "Allgatherv", about: aboutAllgather + withCounts,
		kind: collective, op: coll.Allgather, out: 1, in: perRank, indexed: true, repeat: allgatherv, verify: fromAll,
	},
	{name: "Gather", about: aboutGather, kind: collective, op: coll.Gather, out: 1, in: perRank, rooted: true, repeat: gather, verify: onRoot(fromAll)},
	{
		name: "Gatherv", about: aboutGather + withCounts,
		kind: collective, op: coll.Gather, out: 1, in: perRank, rooted: true, indexed: true, repeat: gatherv, verify: onRoot(fromAll),
	},
	{name: "Scatter", about: aboutScatter, kind: collective, op: coll.Scatter, out: perRank, in: 1, rooted: true, repeat: scatter, verify: blockOfRoot},
	{
		name: "Scatterv", about: aboutScatter + withCounts,
		kind: collective, op: coll.Scatter, out: perRank, in: 1, rooted: true, indexed: true, repeat: scatterv, verify: blockOfRoot,
	},
	{name: "Alltoall", about: aboutAlltoall, kind: collective, op: coll.Alltoall, out: perRank, in: perRank, repeat: alltoall, verify: blockOfAll},
	{
		name: "Alltoallv", about: aboutAlltoall + withCounts,
		kind: collective, op: coll.Alltoallv, out: perRank, in: perRank, indexed: true, repeat: alltoallv, verify: blockOfAll,
	},
	{
		name: "Bcast", about: "The root sends one message to every rank",
		kind: collective, op: coll.Bcast, out: 1, in: 1, rooted: true, repeat: bcast, verify: fromRoot,
	},
	{name: "Barrier", about: "Every rank waits until all have arrived", kind: barrier, op: coll.Barrier, repeat: meet},
	{
		name: "PingPongSpecificSource", about: aboutPingPong + namedSource, onRequest: true,
		kind: pair, out: 1, in: 1, factor: 1, halved: true, repeat: pingPong(named), verify: fromPartner,
	},
	{
		name: "PingPongAnySource", about: aboutPingPong + anySource, onRequest: true,
		kind: pair, out: 1, in: 1, factor: 1, halved: true, repeat: pingPong(unnamed), verify: fromPartner,
	},
	{
		name: "PingPingSpecificSource", about: aboutPingPing + namedSource, onRequest: true,
		kind: pair, out: 1, in: 1, factor: 1, repeat: pingPing(named), verify: fromPartner,
	},
	{
		name: "PingPingAnySource", about: aboutPingPing + anySource, onRequest: true,
		kind: pair, out: 1, in: 1, factor: 1, repeat: pingPing(unnamed), verify: fromPartner,
	},
	{
		name: "Uniband", about: "Half of the ranks stream windows of messages to the other half, and the rates add up over the pairs",
		onRequest: true, kind: band, out: 1, in: 1, factor: 1, repeat: uniband, verify: upperWindow,
	},
	{
		name: "Biband", about: "Pairs of ranks stream windows of messages both ways, and the rates add up over the pairs and both ways",
		onRequest: true, kind: band, out: 1, in: 1, factor: 2, repeat: biband, verify: window,
	},
}

// lengths returns the bytes of the send and of the receive buffer, on a rank that holds both in full.
func (b *benchmark) lengths(processes, size int) (out, in int) {
	length := func(blocks int) int {
		if blocks == perRank {
			return processes * size
		}
		return blocks * size
	}
	return length(b.out), length(b.in)
}

// timesEachCall reports whether the clock is read around each repetition, and not around all.
func (b *benchmark) timesEachCall() bool { return b.kind == collective || b.kind == local }

func (b *benchmark) hasAlgorithm() bool { return b.kind == collective || b.kind == barrier }
