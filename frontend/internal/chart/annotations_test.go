package chart

import (
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

func TestGuidesMarkersNamesAndRingsLieAtTheirValues(t *testing.T) {
	table := &shared.Table{
		Columns: []shared.Column{{Key: "x"}, {Key: "y", Better: shared.Higher}, {Key: "name"}, {Key: "care"}},
		Cases: []shared.Case{
			{Values: []shared.Value{shared.Int(10), shared.Int(10), shared.Text("<middle>"), shared.Text("crowded")}},
			{Values: []shared.Value{shared.Int(20), shared.Int(20), shared.Text("wrong"), {}}, Verdict: shared.Failed},
		},
	}
	d := read(table, shared.Chart{
		Kind: shared.Points, X: "x", Y: []string{"y"}, LogX: true, LogY: true, Names: "name", Ringed: "care",
		Guides:  []shared.Guide{{Label: "Fit", Dashed: true, Points: [][2]float64{{0, 5}, {1, 1}, {100, 100}}}},
		Markers: []shared.Marker{{Label: "L1", X: 10}, {Label: "beyond", X: 1e6}, {Label: "negative", X: -1}},
	})
	p, drawn := lines(d), map[string]string{}
	for _, m := range p.marks {
		drawn[m.class] += string(m.path)
	}
	for class, want := range map[string]string{
		"line": "M0.0 1000.0L0.0 1000.0L1000.0 0.0", "rule": "M500.0 1000.0L500.0 0.0", "dots": "M500.0 500.0L500.0 500.0", "rings": "M500.0 500.0L500.0 500.0",
	} {
		if drawn[class] != want {
			t.Errorf("%s is %q, want %q", class, drawn[class], want)
		}
	}
	file := p.picture("", d)
	for text, want := range map[string]bool{"&lt;middle&gt;": true, ">L1<": true, ">Fit<": true, ">crowded<": true, `"7 6"`: true, "wrong": false, "beyond": false, "negative": false} {
		if strings.Contains(file, text) != want {
			t.Errorf("the file has %s: %t", text, !want)
		}
	}
}
