package timeline

import (
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/shared/trace"
)

// ink is a colour of the style sheet.
type ink uint8

const (
	paper ink = iota
	unknownInk
	markInk
	computeInk
	sendInk
	receiveInk
	waitInk
	collectiveInk
	barrierInk
	openInk
	firstPhaseInk
	phaseInks = 8
	inks      = firstPhaseInk + phaseInks
)

var inkLabels = [...]string{
	unknownInk: "Not recorded", markInk: "Mark", computeInk: "none",
	sendInk: "Send", receiveInk: "Receive", waitInk: "Wait", collectiveInk: "Collective", barrierInk: "Barrier", openInk: "Never returned",
}

func inkOfCall(name string) ink {
	switch name = strings.TrimPrefix(name, "MPI_"); name {
	case "Send", "Isend", "Sendrecv":
		return sendInk
	case "Recv", "Irecv":
		return receiveInk
	case "Test", "Wait", "Waitall", "Waitany":
		return waitInk
	case "Barrier":
		return barrierInk
	}
	return collectiveInk
}

// index makes the work of a frame grow with its pixels, and hardly with the events.
type index struct {
	*trace.Trace
	// inCalls[rank][i] is the time that the calls before number i took.
	inCalls [][]time.Duration
	// latestArrival[i] is that of the messages up to number i.
	latestArrival []time.Duration
	// callInks and phaseInks are by name.
	callInks, phaseInks []ink
	phases              []trace.Name
	used                [inks]bool
	sections            []trace.Span
	// whole leaves out the rest before the first event.
	whole window
}

func newIndex(t *trace.Trace) *index {
	x := &index{Trace: t, callInks: make([]ink, len(t.Names)), phaseInks: make([]ink, len(t.Names))}
	for name, text := range t.Names {
		x.callInks[name] = inkOfCall(text)
	}
	first := t.Duration()
	for i := range t.Ranks {
		r := &t.Ranks[i]
		x.add(r)
		if len(r.Calls) > 0 {
			first = min(first, r.Calls[0].Begin)
		}
		if len(r.Marks) > 0 {
			first = min(first, r.Marks[0].At)
		}
		for _, spans := range [][]trace.Span{r.Sections, r.Phases} {
			if len(spans) > 0 {
				first = min(first, spans[0].Begin)
			}
		}
	}
	if len(x.sections) == 0 { // a program may compute long before its first call
		first = 0
	}
	x.whole = window{float64(first), max(narrowest, float64(t.Duration()-first))}
	x.latestArrival = make([]time.Duration, len(t.Messages))
	var latest time.Duration
	for i := range t.Messages {
		latest = max(latest, t.Messages[i].Received)
		x.latestArrival[i] = latest
	}
	return x
}

func (x *index) add(r *trace.Rank) {
	sums := make([]time.Duration, len(r.Calls)+1)
	for i := range r.Calls {
		c := &r.Calls[i]
		sums[i+1], x.used[x.callInk(c)] = sums[i]+c.End-c.Begin, true
	}
	x.inCalls = append(x.inCalls, sums)
	for _, phase := range r.Phases {
		if x.phaseInks[phase.Name] == paper {
			x.phaseInks[phase.Name], x.phases = firstPhaseInk+ink(len(x.phases)%phaseInks), append(x.phases, phase.Name)
		}
	}
	if len(r.Sections) > len(x.sections) {
		x.sections = r.Sections
	}
	x.used[markInk] = x.used[markInk] || len(r.Marks) > 0
	x.used[unknownInk] = x.used[unknownInk] || r.Dropped > 0 || r.End == 0
}

func (x *index) callInk(c *trace.Call) ink {
	if c.Open {
		return openInk
	}
	return x.callInks[c.Name]
}

// known returns until when a rank's record is whole.
func known(r *trace.Rank) time.Duration {
	if r.Dropped > 0 {
		return r.Full
	}
	return r.End
}

// arrows returns the messages that are under way at some time in a window, unless they are more than most.
func (x *index) arrows(w window, most int) (shown []*trace.Message, tooMany bool) {
	begin, end := time.Duration(w.begin), time.Duration(w.end())
	first, _ := slices.BinarySearch(x.latestArrival, begin)
	last := sort.Search(len(x.Messages), func(i int) bool { return x.Messages[i].Sent > end })
	for i := last - 1; i >= first; i-- {
		if m := &x.Messages[i]; m.Received >= begin && !m.Unreceived && m.From != m.To {
			if len(shown) == most {
				return nil, true
			}
			shown = append(shown, m)
		}
	}
	return shown, false
}
