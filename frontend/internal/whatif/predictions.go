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
	for i, label := range []string{"Work", "Predicted", "Measured", "Speed-up", "Latency", "Bandwidth", "Compute", "Imagined size"} {
		cell := app.Th().Scope("col").Text(label)
		if i == 0 {
			cell = cell.Class("text")
		}
		head = append(head, cell)
	}
	for _, p := range c.Points {
		t, problem := p.predict(c.Fitted, s), "order "+plain(p.sized(s))
		if p.Work >= matrixWorks {
			problem = shared.Bytes(int(min(p.sized(s), 1<<50)))
		}
		cells := []app.UI{
			app.Td().Class("text").Text(p.name()), app.Td().Class("predicted").Text(span(t.Total())), app.Td().Class("strong").Text(span(p.Seconds)),
		}
		// Another problem has no speed-up over this run's, and one node sends nothing.
		speedUp := "–"
		if s[size] == 1 && t.Total() > 0 {
			speedUp = shared.Round(p.Seconds/t.Total()) + "×"
		}
		cells = append(cells, app.Td().Class("predicted").Text(speedUp))
		for n, part := range parts(t)[1:] {
			share := part / max(t.Total(), math.SmallestNonzeroFloat64)
			percent := app.Span().Text(strconv.FormatFloat(100*share, 'f', 0, 64) + "%")
			cells = append(cells, app.Td().Class("predicted share").Body(percent, chart.Meter(share, firstPartHue+n)))
		}
		rows = append(rows, app.Tr().Body(append(cells, app.Td().Text(problem))...))
	}
	return app.Div().Body(
		app.P().Class("about").Text("Figures in italics are predictions, and the speed-up is over what this run measured. The bars split the predicted time by its cause."),
		app.Div().Class("scroll").TabIndex(0).Body(app.Table().Class("cases").Body(app.THead().Body(app.Tr().Body(head...)), app.TBody().Body(rows...))),
	)
}
