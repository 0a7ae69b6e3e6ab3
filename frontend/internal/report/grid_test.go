package report

import (
	"slices"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

var fruit = shared.Table{
	Columns: []shared.Column{{Key: "name"}, {Key: "unknown"}, {Key: "count"}, {Key: "export", Detail: true}},
	Cases: []shared.Case{
		{Values: []shared.Value{shared.Text("pear"), {}, shared.Int(9), shared.Int(1)}},
		{Values: []shared.Value{shared.Text("apple"), {}, shared.Int(10), shared.Int(1)}},
		{Values: []shared.Value{shared.Text("fig"), {}, shared.Int(9), shared.Int(1)}},
	},
}

func TestColumnsWithoutValuesAreHidden(t *testing.T) {
	var got []string
	for _, c := range shownColumns(&fruit) {
		got = append(got, c.Key)
	}
	if want := []string{"name", "count"}; !slices.Equal(got, want) {
		t.Errorf("the columns are %q, want %q", got, want)
	}
}

func TestSortingGoesByNumberOrText(t *testing.T) {
	for _, c := range []struct {
		key    string
		rising bool
		want   []string
	}{
		{"count", false, []string{"apple", "pear", "fig"}},
		{"count", true, []string{"pear", "fig", "apple"}},
		{"name", true, []string{"apple", "fig", "pear"}},
		{"", false, []string{"pear", "apple", "fig"}},
	} {
		var got []string
		for _, row := range sorted(&fruit, c.key, c.rising) {
			got = append(got, row.Values[0].String())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("by %q, rising %v, the order is %q, want %q", c.key, c.rising, got, c.want)
		}
	}
}
