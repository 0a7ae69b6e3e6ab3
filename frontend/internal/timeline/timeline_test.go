package timeline

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared/trace"
)

func TestAColumnShowsItsShareOfTimeInCalls(t *testing.T) {
	random, rank := rand.New(rand.NewPCG(7, 0)), trace.Rank{}
	for range 2000 {
		begin := rank.End + time.Duration(random.IntN(300))
		rank.End = begin + 1 + time.Duration(random.IntN(1<<random.IntN(14)))
		rank.Calls = append(rank.Calls, trace.Call{Span: trace.Span{Begin: begin, End: rank.End}})
	}
	x, columns := newIndex(&trace.Trace{Names: []string{""}, Ranks: []trace.Rank{rank}}), make([]column, 97)
	for range 50 {
		w := x.whole.zoomed(math.Exp2(12*random.Float64()), random.Float64())
		x.sample(0, w, columns)
		for i, got := range columns {
			left, right := w.at(float64(i)/97), w.at(float64(i+1)/97)
			total, longest, which := 0.0, 0.0, -1
			for j, c := range rank.Calls {
				inside := max(0, min(right, float64(c.End))-max(left, float64(c.Begin)))
				if total += inside; inside > longest {
					longest, which = inside, j
				}
			}
			if math.Abs(float64(got.share)-total/(right-left)) > 1e-4 || (got.call < 0) != (total == 0) || longest > total/2+1 && int(got.call) != which {
				t.Fatalf("column %d of %+v is %+v, but calls take %g of it, and number %d most", i, w, got, total/(right-left), which)
			}
		}
	}
}

func broadcast() *trace.Trace {
	call := func(begin, end time.Duration, open bool) trace.Call {
		return trace.Call{Span: trace.Span{Begin: begin, End: end, Name: 1}, Bytes: 2048, Algorithm: 2, Open: open}
	}
	return &trace.Trace{
		Names: []string{"", "MPI_Bcast", "binomial", "update"},
		Ranks: []trace.Rank{
			{Calls: []trace.Call{call(100, 400, false), call(900, 950, false)}, Phases: []trace.Span{{Begin: 500, End: 1000, Name: 3}}, End: 1000},
			{Calls: []trace.Call{call(50, 700, false), call(960, 1000, true)}, End: 1000, Dropped: 3, Full: 700},
		},
		Messages: []trace.Message{{Sent: 150, Received: 690, To: 1, Bytes: 2048, Collective: true}, {Sent: 200, Received: 210, To: 1}},
	}
}

func TestAnArrowIsShownWhileItsMessageIsUnderWay(t *testing.T) {
	x := newIndex(broadcast())
	for w, want := range map[window]int{{0, 149}: 0, {0, 1000}: 2, {300, 10}: 1, {691, 200}: 0} {
		if got, _ := x.arrows(w, 2); len(got) != want {
			t.Errorf("%+v has %d arrows, want %d", w, len(got), want)
		}
	}
	if got, tooMany := x.arrows(x.whole, 1); got != nil || !tooMany {
		t.Error("some arrows pass for all")
	}
}

func TestTheDetailSaysWhatWasChosen(t *testing.T) {
	tr := broadcast()
	for want, s := range map[string]selection{
		"MPI_Bcast on rank 0[{Began at 100 ns} {Took 300 ns} {Size 2 KiB} {Root rank 0} {Algorithm binomial} {Sent to ranks 1, 1}]": selectAt(tr, 0, 405, 10),
		"Rank 0 between calls[{Began at 500 ns} {Took 400 ns} {Phase update}]":                                                      selectAt(tr, 0, 600, 10),
		"Nothing of rank 1 was recorded at this time[]":                                                                             selectAt(tr, 1, 800, 10),
		"MPI_Bcast on rank 1, which never returned[{Began at 0.960 µs} {Took 40 ns} {Root rank 0} {Algorithm binomial}]":            selectAt(tr, 1, 60, 0).neighbour(tr, 1).neighbour(tr, 1),
		"Message from rank 0 to rank 1[{Began at 150 ns} {Took 540 ns} {Size 2 KiB} {Sent in MPI_Bcast} {Received in MPI_Bcast}]":   {at: 150, message: &tr.Messages[0]},
	} {
		if heading, facts := s.describe(tr); heading+fmt.Sprint(facts) != want {
			t.Errorf("got  %s%v\nwant %s", heading, facts, want)
		}
	}
}

func TestTicksAreRoundAndTellTimesApart(t *testing.T) {
	for w, want := range map[window]string{
		{0, 2.1e9}:          "[{0s 0 s} {1s 1 s} {2s 2 s}]",
		{1.5e9 + 100, 1500}: "[{1.5000005s 1.5000005 s} {1.500001s 1.5000010 s} {1.5000015s 1.5000015 s}]",
	} {
		var got []string
		for _, tick := range w.ticks(4) {
			got = append(got, fmt.Sprintf("{%v %s}", tick.at, tick.label))
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%+v has the ticks %v, want %s", w, got, want)
		}
	}
}
