package shared

import (
	"math"
	"strconv"
)

// mostRoundScores is the number of scores that a table of rounds has room for.
const mostRoundScores = 16

// RoundsTable returns the history of the headline scores, with a chart over time.
// Several scores share that chart as percentages of their best rounds.
func (r *Result) RoundsTable() Table {
	all, scores := r.AllRounds(), r.Headlines()
	scores = scores[:min(len(scores), mostRoundScores)]
	unit, seconds := timeUnit(all.Finished.Sub(all.Started).Seconds())
	t := Table{Key: "rounds", Title: "Scores over time", About: "Each row is one round.", Columns: []Column{
		{Key: "round", Label: "Round"}, {Key: "ended", Label: "Ended after", Unit: unit}, {Key: "took", Label: "Took", Unit: "s"}, {Key: "outcome", Label: "Outcome"},
	}}
	for _, row := range r.Rounds {
		if row.First != row.Last {
			t.About = "Rounds share rows, each of which has the worst of their scores."
		}
		t.Cases = append(t.Cases, Case{Values: []Value{
			Text(row.Name()), Real(row.Finished.Sub(all.Started).Seconds() / seconds), Real(row.Finished.Sub(row.Started).Seconds()), Text(row.Outcome()),
		}})
	}
	chart := Chart{Kind: Lines, X: "ended"}
	for n, f := range scores {
		key, best := "score"+strconv.Itoa(n), r.bestRound(f)
		t.Columns = append(t.Columns, Column{Key: key, Label: f.Label, Unit: f.Unit, Better: f.Better},
			Column{Key: key + "share", Label: f.Label, Unit: "% of the best", Detail: true})
		for i, row := range r.Rounds {
			share := row.Scores[f.Key].Float() / best
			if f.Better == Lower {
				share = 1 / share
			}
			t.Cases[i].Values = append(t.Cases[i].Values, row.Scores[f.Key], Real(100*share))
		}
		if len(scores) > 1 {
			key += "share"
		}
		chart.Y = append(chart.Y, key)
	}
	if len(scores) > 0 {
		t.Charts = []Chart{chart}
	}
	return t
}

func (r *Result) bestRound(f Figure) float64 {
	var values []Value
	for _, row := range r.Rounds {
		values = append(values, row.Scores[f.Key])
	}
	if summary, _ := NewRepeats(values, f.Better); summary != nil {
		return summary.Best.Float()
	}
	return math.NaN()
}

// timeUnit returns the unit that suits a span of time, and its seconds.
func timeUnit(span float64) (unit string, seconds float64) {
	switch {
	case span >= 3*3600:
		return "h", 3600
	case span >= 3*60:
		return "min", 60
	}
	return "s", 1
}
