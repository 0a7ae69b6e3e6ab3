package runner

import (
	"math"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

func TestTimeLeftFollowsThePlanAndThenTheSection(t *testing.T) {
	plan, start := &shared.Plan{Sections: []shared.Section{{Name: "first", Expected: 10}, {Name: "second", Expected: 5}}}, time.Now()
	var p pace
	p.nextSection(start)
	for _, c := range []struct {
		section       string
		done, seconds float64
		due           bool
		left          float64
	}{
		{"first", 0, 4, true, 6 + 5},
		{"first", 0, 4.2, false, 0},
		{"second", 0.9, 6, false, 0},
		{"first", 0.5, 20, true, 20 + 5},
	} {
		got, due := p.update(plan, c.section, c.done, start.Add(time.Duration(c.seconds*float64(time.Second))))
		if due != c.due || math.Abs(got.SecondsLeft-c.left) > 1e-6 {
			t.Errorf("%+v: due %v with %v s left", c, due, got.SecondsLeft)
		}
	}
}
