package chart

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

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
		if got := labels(namedSlots(strings.Split(names, ""))); got != want {
			t.Errorf("labels for %q are %q, want %q", names, got, want)
		}
	}
}

func TestEveryWordHasALabelThatSlants(t *testing.T) {
	names := slices.Repeat([]string{"stationary-c"}, 14)
	if s := namedSlots(names); labels(s) != strings.Join(names, " ") || crowding(s) != "crowded always" {
		t.Errorf("the labels are %q, of the class %q", labels(s), crowding(s))
	}
}

func TestAnAxisOfRanksStartsAtTheFirst(t *testing.T) {
	table := &shared.Table{Columns: []shared.Column{{Key: "ranks"}, {Key: "rate"}}}
	for _, ranks := range []int{1, 2, 4, 8, 16} {
		table.Cases = append(table.Cases, shared.Case{Values: []shared.Value{shared.Int(ranks), shared.Real(1)}})
	}
	x := lines(read(table, shared.Chart{Kind: shared.Lines, X: "ranks", Y: []string{"rate"}})).x
	if labels(x) != "1 2 4 8 16" || x.share(0) >= 0 || x.share(1) < 0 || x.share(16) > 1 {
		t.Errorf("the ticks are %q on %v", labels(x), x)
	}
}

func TestFailedCaseIsAGapInTheLine(t *testing.T) {
	table := &shared.Table{Columns: []shared.Column{{Key: "x"}, {Key: "rate", Better: shared.Higher}}}
	for i, verdict := range []shared.Verdict{shared.Passed, shared.Failed, shared.Passed} {
		table.Cases = append(table.Cases, shared.Case{Values: []shared.Value{shared.Int(i), shared.Real(1)}, Verdict: verdict})
	}
	p := plot{x: linear{0, 2, 1}, y: linear{0, 2, 1}}
	got, _ := p.line(read(table, shared.Chart{Kind: shared.Lines, X: "x", Y: []string{"rate"}}).series[0].points)
	if want := "M0.0 500.0L0.0 500.0M1000.0 500.0L1000.0 500.0"; string(got) != want {
		t.Errorf("the line is %q, want %q", got, want)
	}
}

func TestLogAndByteTicks(t *testing.T) {
	for _, c := range []struct {
		values []float64
		unit   string
		log    bool
		want   string
	}{
		{[]float64{0, 1, 4 << 20}, "B", true, "1 B 32 B 1 KiB 32 KiB 1 MiB"},
		{[]float64{1000, 5000}, "B", true, "512 B 1 KiB 2 KiB 4 KiB 8 KiB"},
		{[]float64{8}, "B", true, "8 B 16 B"},
		{[]float64{1e5, 1.3e6}, "B", false, "0 256 KiB 512 KiB 768 KiB 1 MiB 1.25 MiB"},
		{[]float64{0.3, 4000}, "µs", true, "1 10 100 1000"},
		{[]float64{3, 40}, "µs", true, "2 5 10 20 50"},
		{[]float64{1e-7, 1e3}, "s", true, "1e-06 0.0001 0.01 1 100"},
		{[]float64{math.NaN()}, "s", true, "1 2"},
	} {
		s := fit(c.values, c.unit, c.log)
		if got := labels(s); got != c.want {
			t.Errorf("ticks for %v %s are %q, want %q", c.values, c.unit, got, c.want)
		}
		for _, v := range c.values {
			if share := s.share(v); v > 0 && (share < -slack || share > 1+slack) {
				t.Errorf("%v lies outside the axis, at %v", v, share)
			}
		}
	}
}

// sweep has three sizes for each transport and process count.
func sweep(transports []string, counts int) (*shared.Table, shared.Chart) {
	table := &shared.Table{Columns: []shared.Column{
		{Key: "transport"}, {Key: "np", Label: "Processes"}, {Key: "size", Label: "Size", Unit: "B"},
		{Key: "t", Label: "Time", Unit: "µs"}, {Key: "low", Label: "Least"}, {Key: "high", Label: "Most"},
	}}
	for _, transport := range transports {
		for np := 2; np < 2+counts; np++ {
			for _, size := range []int{0, 1, 2048} {
				table.Cases = append(table.Cases, shared.Case{Values: []shared.Value{
					shared.Text(transport), shared.Int(np), shared.Int(size), shared.Real(1.5), shared.Int(1), shared.Int(np),
				}})
			}
		}
	}
	return table, shared.Chart{
		Kind: shared.Lines, X: "size", Y: []string{"t"}, LogX: true, LogY: true, Split: []string{"transport", "np"}, Low: "low", High: "high",
	}
}

func TestSplitNamesWhatDiffers(t *testing.T) {
	for _, c := range []struct {
		transports []string
		counts     int
		want       []string
	}{
		{[]string{"shm"}, 1, []string{"Time"}},
		{[]string{"shm", "tcp"}, 1, []string{"shm", "tcp"}},
		{[]string{"shm"}, 2, []string{"Processes 2", "Processes 3"}},
		{[]string{"shm", "tcp"}, 2, []string{"shm, Processes 2", "shm, Processes 3", "tcp, Processes 2", "tcp, Processes 3"}},
	} {
		var got []string
		for _, s := range read(sweep(c.transports, c.counts)).series {
			got = append(got, s.name)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("the series are %q, want %q", got, c.want)
		}
	}
}

func TestListedSeriesLookDifferent(t *testing.T) {
	for counts := 1; counts <= mostListed/3; counts++ {
		styles := map[style]bool{}
		for _, s := range read(sweep([]string{"shm", "tcp", "nats"}, counts)).series {
			styles[s.style] = true
		}
		if len(styles) != 3*counts {
			t.Errorf("%d series have %d styles", 3*counts, len(styles))
		}
	}
}

func TestHoverGivesExactValues(t *testing.T) {
	got := readings(read(sweep([]string{"shm", "tcp"}, 1)))
	want := "Size: 2048 B (2 KiB)\nshm: 1.500 µs (1 to 2)\ntcp: 1.500 µs (1 to 2)"
	if len(got) != 2 || got[1].text != want {
		t.Errorf("the readings are %v, want two, without size 0, that end in %q", got, want)
	}
}

func TestLegendIsBounded(t *testing.T) {
	html := app.HTMLString(Draw(sweep([]string{"shm"}, 100)))
	if items := strings.Count(html, "<li>"); items > 2 || !strings.Contains(html, "100 lines") {
		t.Errorf("the legend of 100 lines has %d items, or does not count them", items)
	}
}

func TestRepeatedScoresPlotTheirMedianInABand(t *testing.T) {
	repeats, _ := shared.NewRepeats([]shared.Value{shared.Int(9), shared.Int(2), shared.Int(5)}, shared.Higher)
	table := &shared.Table{
		Columns: []shared.Column{{Key: "x"}, {Key: "y", Better: shared.Higher}, {Key: "low"}, {Key: "high"}},
		Cases: []shared.Case{{
			Values:  []shared.Value{shared.Int(1), shared.Int(9), shared.Int(4), shared.Int(6)},
			Repeats: map[string]*shared.Repeats{"y": repeats},
		}},
	}
	for want, c := range map[point]shared.Chart{
		{1, 5, 2, 9}: {Kind: shared.Lines, X: "x", Y: []string{"y"}},
		{1, 5, 4, 6}: {Kind: shared.Lines, X: "x", Y: []string{"y"}, Low: "low", High: "high"},
	} {
		if got := read(table, c).series[0].points[0]; got != want {
			t.Errorf("%+v plots %v, want %v", c, got, want)
		}
	}
}
