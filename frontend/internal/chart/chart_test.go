package chart

import (
	"math"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

func labels(s scale) string {
	var labels []string
	for _, t := range s.ticks() {
		labels = append(labels, t.label)
	}
	return strings.Join(labels, " ")
}

func TestTicksAreRound(t *testing.T) {
	for _, c := range []struct {
		values []float64
		want   string
	}{
		{[]float64{3, 87}, "0 20 40 60 80 100"},
		{[]float64{0.3}, "0 0.05 0.10 0.15 0.20 0.25 0.30"},
		{[]float64{-3, 4}, "-4 -2 0 2 4"},
		{[]float64{2.5e-7}, "0 5e-08 1e-07 1.5e-07 2e-07 2.5e-07"},
		{[]float64{7e6}, "0 2e+06 4e+06 6e+06 8e+06"},
		{[]float64{math.NaN(), math.Inf(1), 5}, "0 1 2 3 4 5"},
		{nil, "0 0.2 0.4 0.6 0.8 1.0"},
	} {
		s := roundLinear(extent(c.values))
		if got := labels(s); got != c.want {
			t.Errorf("ticks for %v are %q, want %q", c.values, got, c.want)
		}
		for _, v := range c.values {
			if share := s.share(v); finite(v) && (share < 0 || share > 1+slack) {
				t.Errorf("%v lies outside the axis, at %v", v, share)
			}
		}
	}
}

func TestManyBarsShareFewLabels(t *testing.T) {
	for names, want := range map[string]string{"": "", "a": "a", "abc": "a b c", "abcdefghijklmnopqrstuvwxyz": "a f k p u z"} {
		if got := labels(named{slots(len(names)), strings.Split(names, "")}); got != want {
			t.Errorf("labels for %q are %q, want %q", names, got, want)
		}
	}
}

func TestFailedCaseIsAGapInTheLine(t *testing.T) {
	table := &shared.Table{Columns: []shared.Column{{Key: "x"}, {Key: "rate", Better: shared.Higher}}}
	for i, verdict := range []shared.Verdict{shared.Passed, shared.Failed, shared.Passed} {
		table.Cases = append(table.Cases, shared.Case{Values: []shared.Value{shared.Int(i), shared.Real(1)}, Verdict: verdict})
	}
	p := plot{x: linear{0, 2, 1}, y: linear{0, 2, 1}}
	got, _ := p.line(column(table, "x").values, column(table, "rate").values)
	if want := "M0.0 500.0L0.0 500.0M1000.0 500.0L1000.0 500.0"; string(got) != want {
		t.Errorf("the line is %q, want %q", got, want)
	}
}
