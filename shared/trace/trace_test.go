package trace_test

import (
	"encoding/binary"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared/trace"
)

func example() *trace.Trace {
	return &trace.Trace{
		Names: []string{"", "HPL", "update", "MPI_Bcast", "binomial", "step"},
		Ranks: []trace.Rank{{
			Sections: []trace.Span{{Begin: 5, End: 900, Name: 1}}, Phases: []trace.Span{{Begin: 6, End: 50, Name: 2}, {Begin: 50, End: 60, Name: 2}},
			Calls: []trace.Call{
				{Span: trace.Span{Begin: 10, End: 20, Name: 3}, Bytes: 1 << 40, Peer: 1, Algorithm: 4},
				{Span: trace.Span{Begin: 30, End: time.Hour, Name: 3}, Peer: trace.NoPeer, Open: true},
			},
			Marks: []trace.Mark{{At: 7, Name: 5, Values: []int{-3, 1 << 30}}, {At: 7, Name: 5}},
			End:   time.Hour, Dropped: 12, Full: 900, Uncertainty: 3,
		}, {}},
		Messages: []trace.Message{{Sent: 11, Received: 19, Bytes: 8, To: 1, Collective: true}, {Sent: 31, Received: 31, From: 1, Tag: 1<<31 - 1, Unreceived: true}},
	}
}

func TestATraceComesBackWholeOrNotAtAll(t *testing.T) {
	encoded := example().Encode()
	if got, err := trace.Decode(encoded); err != nil || !reflect.DeepEqual(got, example()) {
		t.Fatalf("got %+v and %v", got, err)
	}
	for size := range encoded {
		if _, err := trace.Decode(encoded[:size]); err == nil {
			t.Errorf("its first %d bytes pass for a trace", size)
		}
	}
}

func TestWhatAViewCouldTripOverIsRefused(t *testing.T) {
	for name, spoil := range map[string]func(*trace.Trace){
		"an arrow that points backwards": func(t *trace.Trace) { t.Messages[0].Received = 10 },
		"a rank that does not exist":     func(t *trace.Trace) { t.Messages[0].To = 2 },
		"a peer that does not exist":     func(t *trace.Trace) { t.Ranks[0].Calls[0].Peer = 2 },
		"a name that does not exist":     func(t *trace.Trace) { t.Ranks[0].Marks[0].Name = 6 },
		"calls that overlap":             func(t *trace.Trace) { t.Ranks[0].Calls[1].Begin = 19 },
		"a call after the end":           func(t *trace.Trace) { t.Ranks[0].End-- },
		"a long name":                    func(t *trace.Trace) { t.Names[1] = strings.Repeat("x", trace.LongestName+1) },
		"too many values":                func(t *trace.Trace) { t.Ranks[0].Marks[0].Values = make([]int, trace.MostValues+1) },
	} {
		spoilt := example()
		spoil(spoilt)
		if _, err := trace.Decode(spoilt.Encode()); err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
	claim := (&trace.Trace{Names: []string{""}, Ranks: make([]trace.Rank, 1)}).Encode()
	claim = binary.AppendUvarint(claim[:len(claim)-1], trace.MostEvents)
	if _, err := trace.Decode(claim); err == nil || !strings.Contains(err.Error(), "breaks off") {
		t.Errorf("a claim of millions of messages gives %v", err)
	}
}

func TestEventsAreFoundByTime(t *testing.T) {
	tr := example()
	r := &tr.Ranks[0]
	if r.CallAt(9) != nil || r.CallAt(20) != &r.Calls[0] || r.CallAt(21) != nil || r.PhaseAt(55) != &r.Phases[1] || r.SectionAt(901) != nil {
		t.Error("a time leads to the wrong event")
	}
	if len(tr.Sent(11, 30)) != 1 || len(tr.Sent(11, 31)) != 2 || len(tr.Sent(32, 99)) != 0 {
		t.Error("a stretch of time has the wrong messages")
	}
	for d, want := range map[time.Duration]string{0: "0 ns", 999: "999 ns", 12_540: "12.5 µs", 999_700: "1 ms", time.Hour: "3600 s"} {
		if got := trace.Format(d); got != want {
			t.Errorf("%d ns is written %q, want %q", d, got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(example().Encode())
	f.Fuzz(func(t *testing.T, encoded []byte) {
		first, err := trace.Decode(encoded)
		if err != nil {
			return
		}
		if again, err := trace.Decode(first.Encode()); err != nil || !reflect.DeepEqual(first, again) {
			t.Errorf("%+v comes back as %+v and %v", first, again, err)
		}
	})
}
