package comm

import (
	"fmt"
	"sync/atomic"
)

// Call is a kind of communicator call. It prints as MPI's name for it.
type Call uint8

// The calls.
const (
	noCall Call = iota
	CallSend
	CallRecv
	CallIsend
	CallIrecv
	CallSendrecv
	CallTest
	CallWait
	CallWaitall
	CallWaitany
	CallBarrier
	CallBcast
	CallReduce
	CallAllreduce
	CallReduceLocal
	CallReduceScatter
	CallReduceScatterBlock
	CallGather
	CallGatherv
	CallScatter
	CallScatterv
	CallAllgather
	CallAllgatherv
	CallAlltoall
	CallAlltoallv
	CommSplit
)

var callNames = [...]string{
	CallSend: "Send", CallRecv: "Recv", CallIsend: "Isend", CallIrecv: "Irecv", CallSendrecv: "Sendrecv",
	CallTest: "Test", CallWait: "Wait", CallWaitall: "Waitall", CallWaitany: "Waitany",
	CallBarrier: "Barrier", CallBcast: "Bcast", CallReduce: "Reduce", CallAllreduce: "Allreduce",
	CallReduceLocal: "Reduce_local", CallReduceScatter: "Reduce_scatter", CallReduceScatterBlock: "Reduce_scatter_block",
	CallGather: "Gather", CallGatherv: "Gatherv", CallScatter: "Scatter",
	CallScatterv: "Scatterv", CallAllgather: "Allgather", CallAllgatherv: "Allgatherv",
	CallAlltoall: "Alltoall", CallAlltoallv: "Alltoallv", CommSplit: "Comm_split",
}

func (c Call) String() string { return "MPI_" + callNames[c] }

const noPeer = -1

// Monitor sees every call of a rank's communicators, and none of the messages inside a collective.
// The zero Monitor is ready to use.
type Monitor struct {
	calls uint32
	// last packs the count of calls, the latest one's peer and its kind, so that one store publishes all.
	last atomic.Uint64
}

func (m *Monitor) enter(call Call, peer int) {
	m.calls++
	m.last.Store(uint64(m.calls)<<32 | uint64(peer+1)<<8 | uint64(call))
}

func (m *Monitor) phase(string) {}

func (m *Monitor) leave(int) {}

// Last returns how many calls have begun, modulo 2^32, and describes the latest.
// Any goroutine may call it.
func (m *Monitor) Last() (count uint32, call string) {
	last := m.last.Load()
	count, peer, kind := uint32(last>>32), int(uint32(last)>>8)-1, Call(last)
	switch {
	case kind == noCall:
		return count, ""
	case peer == noPeer:
		return count, kind.String()
	}
	return count, fmt.Sprintf("%s with rank %d", kind, peer)
}
