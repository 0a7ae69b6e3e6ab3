package shared

import (
	"strings"
	"testing"
)

func TestFiguresPerWatt(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Section, *Sensors)
		entry  string
		want   float64
		says   string
	}{
		"metered":       {want: 2, says: "not the power at the wall"},
		"entered":       {entry: "400", want: 0.5, says: "entered"},
		"failed":        {change: func(s *Section, _ *Sensors) { s.Verdict = Failed }, entry: "400"},
		"short":         {change: func(_ *Section, s *Sensors) { s.Sections[0].Watts = 0 }, says: "too little"},
		"mostly set-up": {change: func(_ *Section, s *Sensors) { s.Sections[0].To = 20 }, says: "two thirds"},
		"some hosts":    {change: func(_ *Section, s *Sensors) { s.Machines = 3 }, says: "1 of 3"},
	} {
		section := &Section{Name: "HPL", Verdict: Passed, Figures: []Figure{{Key: "HPL_Tflops", Value: Real(0.2), Better: Higher}, {Key: "HPL_time", Value: Real(9)}}}
		sensors := &Sensors{Machines: 1, Hosts: []SensedHost{{Joules: 1}}, Sections: []SensedSection{{Name: "HPL", Round: 1, Period: Period{To: 10}, Watts: 100, Throttles: []Throttle{UnderVoltage}}}}
		if c.change != nil {
			c.change(section, sensors)
		}
		var r Result
		for _, e := range []Event{
			{Planned: &Plan{Sections: []Section{{Name: "HPL"}}}}, {Section: section}, {Sensed: sensors}, {Sensed: sensors}, {Entered: map[string]string{"watts": c.entry}},
		} {
			r.Apply(e)
		}
		got, says := 0.0, r.PerWattGaps()
		for _, f := range r.PerWatt {
			if got, says = f.Value.Float(), f.About; len(f.Caveats) != 1 {
				t.Errorf("%s: the figure has the caveats %v", name, f.Caveats)
			}
		}
		if got != c.want || !strings.Contains(says, c.says) {
			t.Errorf("%s: got %g and %q", name, got, says)
		}
		if len(r.Figure("HPL_Tflops").Caveats) != 1 || r.Figure("HPL_time").Caveats != nil || section.Figures[0].Caveats != nil {
			t.Errorf("%s: the caveat is not on the result's score alone: %+v", name, r.Sections)
		}
	}
}

func TestDGEMMPerWattCountsAllRanks(t *testing.T) {
	r := Result{Spec: Spec{Ranks: 4, Repeat: 2}, Plan: Plan{Sections: []Section{
		{Name: "StarDGEMM", Figures: []Figure{{Key: "StarDGEMM_Gflops", Value: Real(1)}, {Key: "DGEMM_N", Value: Int(1000)}}},
	}}}
	r.Apply(Event{Sensed: &Sensors{Machines: 1, Hosts: []SensedHost{{Joules: 1}}, Sections: []SensedSection{{Name: "StarDGEMM", Round: 1, Period: Period{To: 5}, Watts: 8}}}})
	if len(r.PerWatt) != 1 || r.PerWatt[0].Value != Real(0.5) {
		t.Errorf("got %+v; %s", r.PerWatt, r.PerWattGaps())
	}
}

func TestOnlyTheShownRoundsThrottlingIsACaveat(t *testing.T) {
	sections := []Section{{Name: "HPL", Figures: []Figure{{Key: "HPL_Tflops", Value: Real(1), Better: Higher}}}}
	var r Result
	r.Apply(Event{Planned: &Plan{Sections: sections}})
	r.Apply(Event{Sensed: &Sensors{Sections: []SensedSection{{Name: "HPL", Round: 2, Throttles: []Throttle{FrequencyCap}}}}})
	for round := 1; round <= 3; round++ {
		if round > 1 {
			r.Apply(Event{Shown: &ShownRound{Round: round, Sections: sections}})
		}
		if caveats := r.Caveats(); (caveats != nil) != (round == 2) {
			t.Errorf("round %d has the caveats %v", round, caveats)
		}
	}
}
