package runner

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/flopdeck/flopdeck/shared"
)

// burnIn feeds rounds of two sections to a run that expects a rate of 10, and keeps its events as the store does.
type burnIn struct {
	rounds rounds
	live   shared.Result
	slots  map[string]shared.Event
	seq    int
}

func newBurnIn() *burnIn {
	b := &burnIn{slots: map[string]shared.Event{}}
	b.live.Spec.Duration, b.live.Sections = 1, []shared.Section{{Name: "first"}, {Name: "second"}}
	b.live.Sections[0].Figures = []shared.Figure{{Key: "rate", Better: shared.Higher}}
	b.rounds = rounds{open: &shared.Judgement{Findings: []shared.Finding{{Key: "rate", Operator: ">=", Bound: shared.Int(10)}}}}
	b.keep(b.rounds.begin(&b.live))
	return b
}

func (b *burnIn) keep(events []shared.Event) {
	for _, e := range events {
		b.seq++
		e.Seq = b.seq
		b.slots[e.Slot()] = e
		b.live.Apply(e)
	}
}

func (b *burnIn) first(rate float64, verdict shared.Verdict) {
	figures := []shared.Figure{{Key: "rate", Better: shared.Higher, Value: shared.Real(rate)}}
	b.keep(b.rounds.add(&shared.Section{Name: "first", Finished: time.Unix(1, 0), Verdict: verdict, Figures: figures}))
}

func (b *burnIn) round(rate float64, verdict shared.Verdict) {
	b.first(rate, shared.Passed)
	b.keep(b.rounds.add(&shared.Section{Name: "second", Finished: time.Unix(2, 0), Verdict: verdict}))
}

func (b *burnIn) stored() (r shared.Result) {
	for _, e := range slices.SortedFunc(maps.Values(b.slots), func(a, b shared.Event) int { return a.Seq - b.Seq }) {
		r.Apply(e)
	}
	return r
}

func TestNoRoundIsLostAndTheStoreStaysBounded(t *testing.T) {
	for _, count := range []int{mostRows, mostRows + 1, 4*mostRows + 3} {
		expectHistory(t, count, 100, 333)
	}
	rapid.Check(t, func(t *rapid.T) {
		rounds := rapid.IntRange(2, 20)
		expectHistory(t, rounds.Draw(t, "rounds"), rounds.Draw(t, "slow"), rounds.Draw(t, "failing"))
	})
}

// expectHistory runs so many rounds, of which the multiples of slow fall short and those of failing fail.
func expectHistory(t rapid.TB, count, slow, failing int) {
	b, want, shown := newBurnIn(), shared.Rounds{}, count
	for n := 1; n <= count; n++ {
		rate, verdict := 20.0, shared.Passed
		if n%slow == 0 {
			rate, want.Short = 5, want.Short+1
		}
		if n%failing == 0 {
			verdict, want.Failed = shared.Failed, want.Failed+1
		}
		b.round(rate, verdict)
	}
	if want.Failed > 0 {
		shown = failing
	} else if want.Short > 0 {
		shown = slow
	}
	r, next := b.stored(), 1
	if all := r.AllRounds(); all.Last != count || all.Short != want.Short || all.Failed != want.Failed || r.ShownRound != shown ||
		(r.Verdict == shared.Failed) != (want.Failed > 0) || (r.Acceptance() == shared.Short) != (want.Short > 0) || len(b.slots) > mostRows+2 {
		t.Fatalf("%+v with round %d shown, in %d slots", all, r.ShownRound, len(b.slots))
	}
	for _, row := range r.Rounds {
		if row.First != next || (row.Scores["rate"].Float() == 5) != (row.Short > 0) {
			t.Fatalf("after round %d comes %+v", next-1, row)
		}
		next = row.Last + 1
	}
	stored, _ := json.Marshal(r.Rounds)
	if live, _ := json.Marshal(b.live.Rounds); string(live) != string(stored) {
		t.Fatal("a viewer has another history than the store")
	}
}

func TestAFailureIsKeptBeforeItsRoundEnds(t *testing.T) {
	b := newBurnIn()
	b.round(20, shared.Passed)
	b.round(20, shared.Passed)
	b.first(20, shared.Failed)
	r := b.stored()
	if all := r.AllRounds(); all.Failed != 1 || !all.Partial || r.ShownRound != 3 || r.Verdict != shared.Failed || r.Sections[1].Done() {
		t.Errorf("%+v with round %d shown", all, r.ShownRound)
	}
}

func TestTimeLeftCoversTheDuration(t *testing.T) {
	plan, start, p := &shared.Plan{Sections: []shared.Section{{Name: "only", Expected: 10}}}, time.Now(), pace{duration: 95}
	p.nextSection(start)
	if got, _ := p.update(plan, "only", 0, start.Add(4*time.Second)); math.Abs(got.SecondsLeft-96) > 1e-6 || math.Abs(got.Done-0.04) > 1e-6 {
		t.Errorf("in the first of ten rounds: %+v", got)
	}
}
