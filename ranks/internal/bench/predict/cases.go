package predict

import (
	"math"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/model"
)

// comparison declares a table of predictions beside measurements. A prediction is no score, so it has no direction.
// Hidden names the columns that say nothing in this table.
func comparison(group shared.Group, about string, size shared.Column, hidden ...string) shared.Table {
	size.Key = "size"
	t := shared.Table{Key: model.CasesTable, Title: "Predicted and measured", About: about, Group: group.Title, Columns: []shared.Column{
		{Key: "operation", Label: "Operation"}, {Key: "algorithm", Label: "Algorithm"}, size,
		{Key: "predicted", Label: "Predicted", Unit: "ms"}, {Key: "measured", Label: "Measured", Unit: "ms", Better: shared.Lower},
		{Key: "error", Label: "Error", Unit: "%"},
		{Key: "latency", Label: "Predicted latency", Unit: "ms"}, {Key: "bandwidth", Label: "Predicted bandwidth", Unit: "ms"},
		{Key: "compute", Label: "Predicted compute", Unit: "ms"}, {Key: "formula", Label: "Formula"},
	}}
	for i := range t.Columns {
		for _, key := range hidden {
			t.Columns[i].Detail = t.Columns[i].Detail || t.Columns[i].Key == key
		}
	}
	return t
}

// formulas returns a table of those of some works.
func formulas(group shared.Group, about string, works ...model.Work) shared.Table {
	t := shared.Table{
		Key: "formulas", Title: "Formulas", About: about, Group: group.Title,
		Columns: []shared.Column{{Key: "algorithm", Label: "Algorithm"}, {Key: "formula", Label: "Predicted time"}},
	}
	for _, w := range works {
		t.Cases = append(t.Cases, shared.Case{Values: []shared.Value{shared.Text(w.Algorithm), shared.Text(w.Formula)}})
	}
	return t
}

// compare records a measurement beside its prediction, and returns the error of that in percent.
func (x *experiment) compare(e *bench.Env, cases *bench.Recorder, w model.Work, size int, seconds float64, right bool) float64 {
	t := w.Predict(x.fitted, float64(size))
	e.Judge(bench.Verdict(right))
	cases.Add(bench.Verdict(right), shared.Text(w.Operation), shared.Text(w.Algorithm), shared.Int(size), milli(t.Total()), milli(seconds),
		errorOf(t.Total(), seconds, right), milli(t.Latency), milli(t.Bandwidth), milli(t.Compute), shared.Text(w.Formula))
	return model.Error(t.Total(), seconds)
}

func milli(seconds float64) shared.Value { return shared.Real(1e3 * seconds) }

// errorOf is absent for a wrong result, whose time it would give away.
func errorOf(predicted, measured float64, right bool) shared.Value {
	if !right {
		return shared.Value{}
	}
	return shared.Real(model.Error(predicted, measured))
}

func farther(a, b float64) float64 {
	if math.Abs(b) > math.Abs(a) {
		return b
	}
	return a
}
