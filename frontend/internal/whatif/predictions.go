package whatif

import (
	"math"
	"slices"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/chart"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/model"
)

// matrixWorks is the number of [works] that come first and are no collectives.
const matrixWorks = 2

func works() []model.Work {
	return append([]model.Work{model.SUMMA(), model.HPL()}, slices.DeleteFunc(model.Collectives(), func(w model.Work) bool {
		return w.Operation != "bcast" && w.Operation != "allreduce"
	})...)
}

func (p point) name() string {
	w := works()[p.Work]
	if p.Work < matrixWorks {
		return w.Operation
	}
	return w.Operation + ", " + w.Algorithm
}

func (p point) predict(fitted model.Machine, s settings) model.Time {
	return works()[p.Work].Predict(s.imagine(fitted), p.sized(s))
}

func (p point) sized(s settings) float64 { return math.Ceil(p.Size * s[size]) }

// table sets each prediction beside what was measured.
func (c *card) table(s settings) app.UI {
	var head, rows []app.UI
	for i, label := range []string{"Work", "Predicted", "Measured in this run", "Speed-up over this run", "Latency", "Bandwidth", "Compute", "Size"} {
		cell := app.Th().Scope("col").Text(label)
		if i == 0 {
			cell = cell.Class("text")
		}
		head = append(head, cell)
	}
	for _, p := range c.Points {
		t, problem := p.predict(c.Fitted, s), "order "+plain(p.sized(s))
		if p.Work >= matrixWorks {
			problem = shared.Bytes(int(min(p.sized(s), math.MaxInt32<<20)))
		}
		cells := []app.UI{
			app.Td().Class("text").Text(p.name()), app.Td().Class("predicted").Text(span(t.Total())), app.Td().Class("strong").Text(span(p.Seconds)),
		}
		if t.Total() == 0 { // one node has nobody to send to
			cells = append(cells, app.Td().ColSpan(4))
		} else {
			cells = append(cells, app.Td().Class("predicted").Text(shared.Round(p.Seconds/t.Total())+"×"))
			for n, part := range []float64{t.Latency, t.Bandwidth, t.Compute} {
				share := app.Span().Text(strconv.FormatFloat(100*part/t.Total(), 'f', 0, 64) + "%")
				cells = append(cells, app.Td().Class("predicted share").Body(share, chart.Meter(part/t.Total(), n+matrixWorks)))
			}
		}
		rows = append(rows, app.Tr().Body(append(cells, app.Td().Text(problem))...))
	}
	return app.Div().Body(
		app.P().Class("about").Text("Figures in italics are predictions. The last three split the predicted time by its cause."),
		app.Div().Class("scroll").TabIndex(0).Body(app.Table().Class("cases").Body(app.THead().Body(app.Tr().Body(head...)), app.TBody().Body(rows...))),
	)
}

// charts plots SUMMA and HPL over the nodes, with the other sliders as they stand.
func (c *card) charts(s settings) app.UI {
	t := shared.Table{Group: title, Title: "Prediction", Columns: []shared.Column{
		{Key: "work"}, {Key: "nodes", Label: "Nodes"}, {Key: "measured", Label: "measured", Unit: "ms"}, {Key: "predicted", Label: "predicted", Unit: "ms"},
		{Key: "none", Unit: "×"}, {Key: "speedup", Label: "predicted", Unit: "×"},
	}}
	for _, p := range c.Points {
		if p.Work >= matrixWorks {
			continue
		}
		s[nodes] = 1
		alone := p.predict(c.Fitted, s).Total()
		for _, s[nodes] = range sliders(c.Fitted.Ranks)[nodes].stops {
			var measured shared.Value
			if int(s[nodes]) == c.Fitted.Ranks {
				measured = shared.Real(1e3 * p.Seconds)
			}
			seconds := p.predict(c.Fitted, s).Total()
			t.Cases = append(t.Cases, shared.Case{Values: []shared.Value{
				shared.Text(p.name()), shared.Int(int(s[nodes])), measured, shared.Real(1e3 * seconds), {}, shared.Real(alone / seconds),
			}})
		}
	}
	// The second of two columns is the one that is dashed, so the speed-up has an empty one before it.
	draw := func(title string, columns ...string) app.UI {
		return chart.Draw(&t, shared.Chart{Kind: shared.Lines, Title: title, X: "nodes", Y: columns, Split: []string{"work"}, LogX: true, LogY: true})
	}
	return app.Div().Class("curves").Body(draw("Time", "measured", "predicted"), draw("Speed-up over one node", "none", "speedup"))
}
