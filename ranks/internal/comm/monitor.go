package comm

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/ranks/internal/profile"
	"github.com/flopdeck/flopdeck/ranks/internal/tracer"
	"github.com/flopdeck/flopdeck/shared/trace"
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

// Monitor sees every call of a rank's communicators. Only a trace also has the messages inside a collective.
// The zero Monitor is ready to use.
type Monitor struct {
	calls uint32
	// last packs the count of calls, the latest one's peer and its kind, so that one store publishes all.
	last atomic.Uint64
	// recording is set with a profile or a trace. Without either, a call tests only this.
	recording bool

	profile *profile.Recorder
	call    Call
	peer    int
	began   time.Duration

	trace      *tracer.Recorder
	traceNames [len(callNames)]trace.Name
	engines    []*p2p.Engine
}

// Monitor returns what sees the calls of this rank.
func (c *Comm) Monitor() *Monitor { return c.monitor }

// StartProfile records every call from now on. The calling goroutine must be the rank's, and locked to its thread.
func (m *Monitor) StartProfile() *profile.Recorder {
	names := make([]string, len(callNames))
	for call := range names {
		names[call] = Call(call).String()
	}
	m.profile, m.recording = profile.New(names), true
	return m.profile
}

func (m *Monitor) enter(call Call, peer int) {
	m.calls++
	m.last.Store(uint64(m.calls)<<32 | uint64(peer+1)<<8 | uint64(call))
	if m.recording {
		m.recordEntry(call, peer)
	}
}

func (m *Monitor) leave(bytes int) {
	if m.recording {
		m.recordExit(bytes)
	}
}

func (m *Monitor) recordEntry(call Call, peer int) {
	m.call, m.peer = call, peer
	if m.profile != nil {
		m.began = m.profile.Now()
	}
	if m.trace != nil {
		m.trace.Enter(m.traceNames[call], peer)
	}
}

func (m *Monitor) recordExit(bytes int) {
	if m.trace != nil {
		m.trace.Leave(m.peer, bytes, m.call == CallTest)
	}
	if m.profile != nil {
		m.profile.Add(uint8(m.call), m.peer, bytes, m.began)
	}
}

// Benchmark names the benchmark that this rank now enters, for the profile and the trace. The empty name leaves it.
func (c *Comm) Benchmark(name string) {
	if c.monitor.profile != nil {
		c.monitor.profile.Benchmark(name)
	}
	if c.monitor.trace != nil {
		c.monitor.trace.Section(name)
	}
}

// Phase names the part of a benchmark that this rank now enters, for the profile and the trace.
// The empty name is for whatever belongs to no main phase.
func (c *Comm) Phase(name string) {
	if c.monitor.profile != nil {
		c.monitor.profile.Phase(name)
	}
	if c.monitor.trace != nil {
		c.monitor.trace.Phase(name)
	}
}

// Region is [Comm.Phase] for a user's program, which is within no benchmark.
func (c *Comm) Region(name string) {
	if c.monitor.profile != nil {
		c.monitor.profile.Benchmark(name)
	}
	if c.monitor.trace != nil {
		c.monitor.trace.Phase(name)
	}
}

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
