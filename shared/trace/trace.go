// Package trace is the record of what every rank of a run did and when, on one clock.
// It serves the ranks, which record it, the backend, which stores and exports it, and the dashboard, which draws it.
//
// Times count from the start of the trace. Ranks are numbered as in the whole run, whichever communicator a call used.
package trace

import (
	"sort"
	"time"
)

// The limits of a trace. [Decode] refuses more.
const (
	MostEvents = 1 << 23
	MostNames  = 1 << 12
	// LongestName is in bytes.
	LongestName = 200
	// MostValues is the numbers that one mark may carry.
	MostValues = 8

	mostRanks  = 1 << 14
	latestTime = 10 * 365 * 24 * time.Hour
)

// NoPeer is the peer of a call that has none, or that would take any.
const NoPeer = -1

// Name is an index into [Trace.Names]. The zero Name is the empty text.
type Name uint16

// Trace holds all ranks, and the messages between them.
type Trace struct {
	Names []string
	Ranks []Rank
	// Messages is in the order of sending. It includes those inside collectives.
	Messages []Message
}

// Rank is one rank's part. Each list is in the order of time, and its entries do not overlap.
type Rank struct {
	// Sections are the benchmarks, by the names of the result's sections. A repeated one comes once for each repeat.
	Sections []Span
	// Phases lie within the sections. The part of a phase that no call covers is computation.
	Phases []Span
	Calls  []Call
	Marks  []Mark
	// End is when the rank was last heard of. It is 0 for a rank that died with its trace.
	End time.Duration
	// Dropped counts the events after the buffer filled, which it did at Full. Only an open call is known from then on.
	Dropped int
	Full    time.Duration
	// Uncertainty bounds the error of the rank's times against those of rank 0.
	Uncertainty time.Duration
}

// Span is a named stretch of time.
type Span struct {
	Begin, End time.Duration
	Name       Name
}

// Call is one call of the communicator.
type Call struct {
	// Its name is MPI's, as in MPI_Bcast.
	Span
	Bytes int64
	// Peer is the other end or the root, or [NoPeer].
	Peer int32
	// Algorithm is that of a collective, as in binomial.
	Algorithm Name
	// Open marks a call that had not returned when the trace ended.
	Open bool
}

// Message goes from one rank to another. It is never received before it is sent.
type Message struct {
	// Sent is when the send began, and Received when the receiver saw it complete. Each lies within a call of its rank.
	Sent, Received time.Duration
	Bytes          int64
	From, To, Tag  int32
	// Collective marks a message inside a collective.
	Collective bool
	// Unreceived marks a message whose arrival is not in the trace. Its Received is its Sent.
	Unreceived bool
}

// Mark is an instant that an algorithm has named, such as the start of a step.
type Mark struct {
	At     time.Duration
	Name   Name
	Values []int
}

// Text returns what a name stands for.
func (t *Trace) Text(name Name) string { return t.Names[name] }

// Duration returns the latest end of any rank.
func (t *Trace) Duration() (end time.Duration) {
	for i := range t.Ranks {
		end = max(end, t.Ranks[i].End)
	}
	return end
}

// Events counts the sections, phases, calls, marks and messages.
func (t *Trace) Events() int {
	n := len(t.Messages)
	for i := range t.Ranks {
		r := &t.Ranks[i]
		n += len(r.Sections) + len(r.Phases) + len(r.Calls) + len(r.Marks)
	}
	return n
}

// Sent returns the messages that were sent from begin up to and including end.
func (t *Trace) Sent(begin, end time.Duration) []Message {
	rest := t.Messages[sort.Search(len(t.Messages), func(i int) bool { return t.Messages[i].Sent >= begin }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Sent > end })]
}

// CallAt returns the call that the rank was in at some time, or nil.
func (r *Rank) CallAt(at time.Duration) *Call {
	if i := sort.Search(len(r.Calls), func(i int) bool { return r.Calls[i].Begin > at }) - 1; i >= 0 && at <= r.Calls[i].End {
		return &r.Calls[i]
	}
	return nil
}

// SectionAt returns the section that the rank was in at some time, or nil.
func (r *Rank) SectionAt(at time.Duration) *Span { return spanAt(r.Sections, at) }

// PhaseAt returns the phase that the rank was in at some time, or nil.
func (r *Rank) PhaseAt(at time.Duration) *Span { return spanAt(r.Phases, at) }

func spanAt(spans []Span, at time.Duration) *Span {
	if i := sort.Search(len(spans), func(i int) bool { return spans[i].Begin > at }) - 1; i >= 0 && at <= spans[i].End {
		return &spans[i]
	}
	return nil
}
