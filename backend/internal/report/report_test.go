package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

func TestAFailedScoreHasNoNumber(t *testing.T) {
	failed := shared.Figure{Key: "rate", Label: "Rate", Group: "New", Value: shared.Real(1234.5), Better: shared.Higher, Verdict: shared.Failed, Headline: true}
	r := &shared.Result{}
	r.Apply(shared.Event{Planned: &shared.Plan{Groups: []shared.Group{{Title: "New"}}, Sections: []shared.Section{{
		Name: "New", Finished: r.Created.AddDate(2000, 0, 0), Verdict: shared.Failed, Figures: []shared.Figure{failed},
		Tables: []shared.Table{{
			Columns: []shared.Column{{Key: "rate", Better: shared.Higher}},
			Cases:   []shared.Case{{Values: []shared.Value{failed.Value}, Verdict: shared.Failed}},
		}},
	}}}})
	var text, table, list strings.Builder
	for name, err := range map[*strings.Builder]error{
		&text: writeText(&text, r), &table: writeCSV(&table, r), &list: ListFormats["text"](&list, []shared.Summary{r.Summary()}),
	} {
		if got := name.String(); err != nil || strings.Contains(got, "123") || !strings.Contains(got, "failed") {
			t.Errorf("error %v and\n%s", err, got)
		}
	}
}

func TestMarkdownCountsTheRepeatsOfAnImportedScore(t *testing.T) {
	score := shared.Figure{Group: "G", Headline: true, Better: shared.Higher, Value: shared.Real(2), Repeats: &shared.Repeats{Spread: shared.Real(0.5)}}
	r := &shared.Result{Spec: shared.Spec{Repeat: 3}, Plan: shared.Plan{Groups: []shared.Group{{Title: "G"}}, Sections: []shared.Section{{Figures: []shared.Figure{score}}}}}
	var text strings.Builder
	if err := writeMarkdown(&text, r); err != nil || !strings.Contains(text.String(), "median of 3, spread 50.0%") {
		t.Errorf("error %v and\n%s", err, &text)
	}
}

func TestColumnsAreAlignedByCharacters(t *testing.T) {
	got := align([][]string{{"µs", "1", "a\tb"}, {"bytes", "1000"}}, func(column int) bool { return column == 1 })
	if want := []string{"µs        1  a b", "bytes  1000"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReportsNameTheBuild(t *testing.T) {
	const build = "v9 0123abc"
	r := &shared.Result{System: shared.System{Version: build}, Plan: shared.Plan{Sections: []shared.Section{{Name: "New"}}}}
	for _, name := range []string{"text", "json", "csv", "markdown", "html", "junit"} {
		var text strings.Builder
		format, _ := Find(name)
		if err := format.Write(&text, r); err != nil || !strings.Contains(text.String(), build) {
			t.Errorf("%s: error %v and\n%.1000s", name, err, &text)
		}
	}
}

func TestAColumnIsWholeOnlyIfAllOfItIs(t *testing.T) {
	table := shared.Table{Columns: []shared.Column{{Key: "calls"}, {Key: "speed-up"}}, Cases: []shared.Case{
		{Values: []shared.Value{shared.Real(5e6), shared.Real(1)}}, {Values: []shared.Value{shared.Real(2), shared.Real(1.08)}}, {Values: []shared.Value{{}, {}}},
	}}
	got := slices.Concat(columnTexts(&table, table.Columns[0]), columnTexts(&table, table.Columns[1]))
	if want := []string{"5000000", "2", "", "1.000", "1.080", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
