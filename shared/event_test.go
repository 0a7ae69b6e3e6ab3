package shared

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"
)

func numbered(values ...int) (cases []Case) {
	for _, n := range values {
		cases = append(cases, Case{Values: []Value{Int(n)}})
	}
	return cases
}

// story returns the events of a run whose first section fails and whose second passes.
func story() []Event {
	start := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	rate := func(values ...int) *NewCases {
		return &NewCases{Section: "A", Table: "rate", Cases: numbered(values...)}
	}
	events := []Event{
		{Created: &Creation{ID: "run", Spec: Spec{Suite: "hpl"}}},
		{Started: true},
		{Planned: &Plan{Sections: []Section{{Name: "A", Tables: []Table{{Key: "rate"}}}, {Name: "B"}}}},
		{Cases: rate(1)},
		{Progress: &Progress{Section: "A", Done: 0.5}},
		{Cases: rate(2, 3)},
		{Cases: &NewCases{Section: "A", Table: "unknown", Cases: numbered(9)}},
		{Section: &Section{Name: "A", Finished: start, Verdict: Failed, Tables: []Table{{Key: "rate", Cases: numbered(1, 2, 3, 4)}}}},
		{Cases: rate(4)}, // overtaken by the section that holds it
		{Section: &Section{Name: "B", Finished: start, Verdict: Passed}},
		{Entered: map[string]string{"location": "Oslo"}},
		{Entered: map[string]string{}},
		{Ended: &Ending{Status: Finished}},
	}
	for i := range events {
		events[i].Seq, events[i].Time = 2*(i+1), start.Add(time.Duration(i)*time.Second)
	}
	return events
}

func fold(events []Event) *Result {
	var r Result
	for _, e := range events {
		r.Apply(e)
	}
	return &r
}

func TestLiveCasesGiveWayToTheFinalSection(t *testing.T) {
	for events, want := range map[int][]Case{3: nil, 4: numbered(1), 7: numbered(1, 2, 3), 8: numbered(1, 2, 3, 4), 9: numbered(1, 2, 3, 4)} {
		if got := fold(story()[:events]).Section("A").Table("rate").Cases; !reflect.DeepEqual(got, want) {
			t.Errorf("after %d events the cases are %v, want %v", events, got, want)
		}
	}
}

func TestARunKeepsItsWorstVerdict(t *testing.T) {
	r := fold(story())
	if r.Status != Finished || r.Verdict != Failed || r.Progress != (Progress{}) || r.ID != "run" || len(r.System.Entered) != 0 || !r.Ended.After(r.Started) {
		t.Errorf("the run ends as %+v", r)
	}
}

func TestReplayedEventsAreIgnored(t *testing.T) {
	events := story()
	for seen := range len(events) + 1 {
		if got, want := fold(append(story()[:seen], events[:seen]...)), fold(story()[:seen]); !reflect.DeepEqual(got, want) {
			t.Errorf("replaying %d events gives %+v, want %+v", seen, got, want)
		}
	}
}

func TestApplyLeavesEventsAsTheyAre(t *testing.T) {
	events := story()
	if fold(events); !reflect.DeepEqual(events, story()) {
		t.Errorf("the events became %+v", events)
	}
}

func TestEventsSurviveJSON(t *testing.T) {
	data, err := json.Marshal(story())
	if err != nil {
		t.Fatal(err)
	}
	var back []Event
	if err := json.Unmarshal(data, &back); err != nil || !reflect.DeepEqual(back, story()) {
		t.Errorf("%s became %+v, %v", data, back, err)
	}
}
