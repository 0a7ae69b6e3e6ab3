package tracer

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared/trace"
)

// collect leaves out the ranks that are nil, and checks the trace as a store does.
func collect(t *testing.T, recorders ...*Recorder) *trace.Trace {
	t.Helper()
	var c Collector
	for rank, r := range recorders {
		if r != nil {
			_ = r.Send(func(chunk Chunk) error { c.Add(rank, &chunk); return nil })
		}
	}
	tr, err := trace.Decode(c.Trace(len(recorders)).Encode())
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

func send(r *Recorder, to, bytes int) {
	r.Enter(r.Name("send"), to)
	r.Sending(to, 0, 0, bytes)
	r.Leave(to, bytes, false)
}

func receive(r *Recorder, from int, posting int64) {
	r.Enter(r.Name("receive"), from)
	r.Received(from, 0, 0, posting)
	r.Leave(from, 0, false)
}

// ticking returns a recorder whose clock moves on by a microsecond whenever it is read.
func ticking(events int, now *time.Duration) *Recorder {
	r := New(events, func() time.Duration { *now += time.Microsecond; return *now })
	r.Start()
	return r
}

func TestOffsetAndDriftAreTakenOut(t *testing.T) {
	var now time.Duration
	root := New(100, func() time.Duration { return now })
	fast := New(100, func() time.Duration { return 7*time.Hour + now + now/5000 }) // 200 parts in a million
	compare := func() {
		asked := fast.Now()
		now += 30 * time.Microsecond
		answer := root.Now()
		now += 10 * time.Microsecond
		fast.Compared(RoundTrip(asked, answer, fast.Now()))
	}
	compare()
	root.Start()
	fast.Start()
	for range 10 {
		now += time.Minute
		root.Mark("now", nil)
		fast.Mark("now", nil)
	}
	compare()
	tr := collect(t, root, fast)
	uncertainty := tr.Ranks[1].Uncertainty
	if uncertainty.Round(time.Microsecond) != 20*time.Microsecond || len(tr.Ranks[1].Marks) != 10 {
		t.Fatalf("the rank is %+v", tr.Ranks[1])
	}
	for i, mark := range tr.Ranks[1].Marks {
		if apart := mark.At - tr.Ranks[0].Marks[i].At; apart.Abs() > uncertainty {
			t.Errorf("the marks of minute %d lie %v apart", i+1, apart)
		}
	}
}

func TestAWallClockCountsOnlyWhereTheRoundTripAllowsIt(t *testing.T) {
	measured, root := Offset{Ahead: 500, Uncertainty: 100}, Offset{Ahead: 7000, Uncertainty: 2}
	if got := measured.Sharpened(Offset{Ahead: 7560, Uncertainty: 3}, root); got != (Offset{Ahead: 560, Uncertainty: 5}) {
		t.Errorf("a common wall clock gives %+v", got)
	}
	if got := measured.Sharpened(Offset{Ahead: 7700, Uncertainty: 3}, root); got != measured {
		t.Errorf("a wall clock that was set gives %+v", got)
	}
}

func TestNoArrowPointsBackwardsHoweverWrongTheClocks(t *testing.T) {
	for seed := range uint64(30) {
		random, now := rand.New(rand.NewPCG(seed, 0)), time.Duration(0)
		ranks := make([]*Recorder, 5)
		for i := range ranks {
			ranks[i] = ticking(1000, &now)
			ranks[i].Compared(Offset{Ahead: time.Duration(random.IntN(200_000))})
		}
		for i := range 200 {
			from, to := random.IntN(5), random.IntN(5)
			send(ranks[from], to, i)
			receive(ranks[to], from, ranks[to].Posting())
		}
		tr, uncertainty := collect(t, ranks...), time.Duration(0)
		for _, m := range tr.Messages {
			if m.Unreceived || m.Received < m.Sent || tr.Ranks[m.From].CallAt(m.Sent) == nil || tr.Ranks[m.To].CallAt(m.Received) == nil {
				t.Fatalf("seed %d: %+v points backwards or lies outside its calls", seed, m)
			}
			uncertainty = max(uncertainty, tr.Ranks[m.To].Uncertainty)
		}
		if len(tr.Messages) != 200 || uncertainty == 0 {
			t.Errorf("seed %d: %d messages, and an uncertainty of %v", seed, len(tr.Messages), uncertainty)
		}
	}
}

func TestMessagesGoToReceivesInTheOrderOfPosting(t *testing.T) {
	var now time.Duration
	a, b := ticking(100, &now), ticking(100, &now)
	first, second := b.Posting(), b.Posting()
	for bytes := range 3 {
		send(a, 1, bytes)
	}
	receive(b, 0, second)
	receive(b, 0, first)
	tr := collect(t, a, b)
	if m, r := tr.Messages, &tr.Ranks[1]; r.CallAt(m[0].Received) != &r.Calls[1] || r.CallAt(m[1].Received) != &r.Calls[0] || !m[2].Unreceived {
		t.Errorf("the messages %+v do not fit the calls %+v", m, r.Calls)
	}
}

func TestAFullBufferKeepsItsStartAndTheOpenCall(t *testing.T) {
	var now time.Duration
	r := ticking(5, &now)
	r.Section("Ring")
	for range 10 {
		send(r, 1, 8)
	}
	r.Enter(r.Name("stuck"), 1)
	tr := collect(t, r, nil)
	got := tr.Ranks[0]
	// The third message is the first to be dropped, but its call is kept.
	if len(tr.Messages) != 2 || len(got.Calls) != 4 || got.Dropped != 1+2*7 || got.Full != got.Calls[2].End || got.Sections[0].End != got.Full {
		t.Errorf("the rank is %+v, with the messages %+v", got, tr.Messages)
	}
	if last := got.Calls[len(got.Calls)-1]; !last.Open || tr.Text(last.Name) != "stuck" || last.Peer != 1 || last.End != got.End {
		t.Errorf("the last call is %+v", last)
	}
	if !reflect.DeepEqual(tr.Ranks[1], trace.Rank{}) {
		t.Errorf("a rank that sent nothing is %+v", tr.Ranks[1])
	}
}

func TestMarksKeepTheirValuesAndBriefPollsAreLeftOut(t *testing.T) {
	var now time.Duration
	r, values := ticking(100, &now), []int{-1, 2, 3, 4, 5, 6, 7, 8, 9}
	for count := range len(values) + 1 {
		r.Mark("step\x1b", values[:count])
		r.Enter(r.Name("test"), trace.NoPeer)
		if count == 4 {
			now += time.Millisecond
		}
		r.Leave(trace.NoPeer, 0, true)
	}
	tr := collect(t, r)
	if len(tr.Ranks[0].Calls) != 1 || len(tr.Ranks[0].Marks) != 10 {
		t.Fatalf("the rank is %+v", tr.Ranks[0])
	}
	for count, mark := range tr.Ranks[0].Marks {
		if want := append([]int(nil), values[:min(count, trace.MostValues)]...); !reflect.DeepEqual(mark.Values, want) || tr.Text(mark.Name) == "step\x1b" {
			t.Errorf("mark %d is %q with %v", count, tr.Text(mark.Name), mark.Values)
		}
	}
}

func TestARunningRankCanBeSent(t *testing.T) {
	r, done := New(50_000, Monotonic()), make(chan struct{})
	r.Start()
	go func() {
		defer close(done)
		for i := range 20_000 {
			r.Phase([]string{"even", "odd"}[i%2])
			send(r, 0, i)
		}
	}()
	for running := true; running; {
		select {
		case <-done:
			running = false
		default:
		}
		for i, m := range collect(t, r).Messages {
			if m.Bytes != int64(i) {
				t.Fatalf("message %d is %+v", i, m)
			}
		}
	}
}
