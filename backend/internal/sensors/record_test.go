package sensors

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/flopdeck/flopdeck/shared"
)

func newRecord(machines int) *Record {
	names := make([]string, machines)
	for i := range names {
		names[i] = "node" + strconv.Itoa(i)
	}
	r := NewRecord(names)
	for i := range names {
		r.Found(i, Inventory{Covers: "the CPU packages"})
	}
	return r
}

func TestMarksDivideEnergyAndThrottlingBetweenSections(t *testing.T) {
	r := newRecord(2)
	// Each machine draws 10 W until the long section starts at 2 s, and then 100 W. Their own clocks began at other times.
	read := func(at float64, mark int, second throttles) {
		for machine, held := range []throttles{0, second} {
			joules := 10*min(at, 2) + 100*max(0, at-2)
			r.Add(machine, Reading{Seconds: at + 50*float64(machine), Joules: joules, Metered: true, Throttles: held, Mark: mark}, at)
		}
	}
	read(0, 0, underVoltage)
	read(0.5, r.Mark("", shared.Period{To: 0.5}), 0)
	for at := 1.5; at < 6; at++ {
		read(at, 0, 0)
	}
	mark := r.Mark("long", shared.Period{From: 2, To: 6})
	if r.Settled() {
		t.Error("it does not wait for the readings of a mark")
	}
	read(6, mark, 0)
	read(6.2, r.Mark("short", shared.Period{From: 6.04, To: 6.2}), frequencyCap)
	read(7.2, 0, 0)
	read(11, r.Mark("answered late", shared.Period{From: 6.24, To: 10}), 0)
	s := r.Sensors()
	got, _ := json.Marshal(s.Sections)
	want := `[{"name":"long","round":1,"from":2,"to":6,"watts":200},{"name":"short","round":1,"from":6.04,"to":6.2,"throttles":["frequency cap"],"throttledHosts":1},` +
		`{"name":"answered late","round":1,"from":6.24,"to":10}]`
	if string(got) != want || !r.Settled() {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := s.ThrottledHosts(); got != "Throttled during the run: node1 (frequency cap)." {
		t.Error(got)
	}
}

func TestOneMachineWithoutAMeterLeavesNoTotal(t *testing.T) {
	r := newRecord(2)
	r.Found(1, Inventory{Missing: map[shared.Quantity]string{shared.Power: "none"}})
	for mark, at := range []float64{0, 5} {
		if mark > 0 {
			r.Mark("HPL", shared.Period{To: at})
		}
		r.Add(0, Reading{Seconds: at, Joules: 9 * at, Metered: true, GHz: 2, Celsius: 50, Mark: mark}, at)
		r.Add(1, Reading{Seconds: at, GHz: 2, Celsius: 50, Mark: mark}, at)
	}
	if s := r.Sensors(); s.Sections[0].Watts != 0 || s.Hosts[0].Watts != 9 || s.Gaps() != "Missing: power on node1 (none)." {
		t.Errorf("got %+v", s)
	}
}

func TestThinningKeepsEnergyAndFlags(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, now, flagged := newRecord(1), Reading{Metered: true}, []float64{}
		r.Add(0, now, 0)
		for range rapid.IntRange(1, 60).Draw(t, "readings") {
			seconds := rapid.Float64Range(0.1, 900).Draw(t, "seconds")
			now.Seconds, now.Joules = now.Seconds+seconds, now.Joules+seconds*rapid.Float64Range(1, 500).Draw(t, "watts")
			if now.Throttles = throttles(rapid.IntRange(0, 1).Draw(t, "flag")); now.Throttles != 0 {
				flagged = append(flagged, now.Seconds-seconds/2)
			}
			r.Add(0, now, now.Seconds)
		}
		s, inSteps := r.Sensors(), 0.0
		for _, step := range r.hosts[0].steps {
			inSteps += step.joules
		}
		if math.Abs(s.Hosts[0].Joules-now.Joules) > 1e-5 || math.Abs(inSteps-now.Joules) > 1e-5 || len(s.Curves[0].Values) > mostSteps {
			t.Fatalf("%g J became %g J, and %g J in %d steps", now.Joules, s.Hosts[0].Joules, inSteps, len(s.Curves[0].Values))
		}
		for _, at := range flagged {
			if !slices.ContainsFunc(s.Throttled, func(p shared.Period) bool { return p.From <= at && at <= p.To }) {
				t.Fatalf("the flag at %g s is not in %v", at, s.Throttled)
			}
		}
	})
}

func TestAThousandHostsForTwelveHoursStaySmall(t *testing.T) {
	const machines = 1000
	r := newRecord(machines)
	for at := 0.0; at <= 12*3600; at += 120 {
		for i := range machines {
			r.Add(i, Reading{Seconds: at, Joules: at * float64(100+i), Metered: true, GHz: 2.345, Celsius: 71.5}, at)
		}
	}
	s := r.Sensors()
	var power []float64
	for _, c := range s.Curves[6:] {
		power = append(power, c.Values[40].Float())
	}
	stored, _ := json.Marshal(s)
	if t.Log(len(stored), "bytes"); len(stored) > 150_000 || !slices.Equal(power, []float64{1099, 600, 100}) {
		t.Errorf("%d bytes, with %v W", len(stored), power)
	}
}

func TestOfManyRoundsTheLatestAndTheShownAreKept(t *testing.T) {
	r := newRecord(1)
	r.Add(0, Reading{}, 0)
	for round := 1; round <= 1000; round++ {
		at, held := float64(round), throttles(0)
		mark := r.Mark("HPL", shared.Period{From: at - 1, To: at})
		if round == 7 {
			r.Show(round)
			held = underVoltage
		}
		r.Add(0, Reading{Seconds: at, Throttles: held, Mark: mark}, at)
	}
	kept := r.Sensors().Sections
	if first, last := kept[0], kept[len(kept)-1]; len(kept) != mostMarks+1 || first.Round != 7 || first.Throttles == nil || last.Round != 1000 || last.Throttles != nil {
		t.Errorf("%d sections, from %+v to %+v", len(kept), first, last)
	}
}
