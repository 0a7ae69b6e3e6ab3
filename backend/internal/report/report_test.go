package report

import (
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
