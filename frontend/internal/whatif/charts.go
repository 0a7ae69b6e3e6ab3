package whatif

import (
	"cmp"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/chart"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/model"
)

// firstPartHue is that of the latency in a chart, where the measurement and the whole prediction come before it.
const firstPartHue = 2

func parts(t model.Time) []float64 { return []float64{t.Total(), t.Latency, t.Bandwidth, t.Compute} }

// charts plots SUMMA and HPL over the nodes, with the other sliders as they stand.
func (c *card) charts(s settings) app.UI {
	counts, chosen := sliders(c.Fitted.Ranks)[nodes].stops, []shared.Marker{{Label: shared.Count(int(s[nodes]), "node"), X: s[nodes]}}
	// The second of two columns is the one that is dashed, so the speed-up has an empty one before it.
	speedUps := shared.Table{Group: title, Title: "Prediction", Columns: []shared.Column{
		{Key: "work"}, {Key: "nodes", Label: "Nodes"}, {Key: "none"}, {Key: "speedup", Label: "predicted"},
	}}
	var charts []app.UI
	for _, p := range c.Points {
		if p.Work >= matrixWorks {
			continue
		}
		var times []model.Time
		for _, s[nodes] = range counts {
			t := p.predict(c.Fitted, s)
			times = append(times, t)
			speedUps.Cases = append(speedUps.Cases, shared.Case{Values: []shared.Value{
				shared.Text(p.name()), shared.Int(int(s[nodes])), {}, shared.Real(times[0].Total() / t.Total()),
			}})
		}
		measured := shared.Table{
			Group: title, Title: "Prediction",
			Columns: []shared.Column{{Key: "nodes", Label: "Nodes"}, {Key: "time", Label: "Measured in this run", Unit: "ms"}},
			Cases:   []shared.Case{{Values: []shared.Value{shared.Int(c.Fitted.Ranks), shared.Real(1e3 * p.Seconds)}}},
		}
		charts = append(charts, chart.Draw(&measured, shared.Chart{
			Kind: shared.Points, Title: p.name(), X: "nodes", Y: []string{"time"}, LogX: true, LogY: true, Guides: guides(counts, times), Markers: chosen,
		}))
	}
	return app.Div().Class("curves").Body(append(charts, chart.Draw(&speedUps, shared.Chart{
		Kind: shared.Lines, Title: "Speed-up over one node", X: "nodes", Y: []string{"none", "speedup"}, Split: []string{"work"},
		LogX: true, LogY: true, Markers: chosen,
	}))...)
}

// guides returns the lines of a prediction and of its parts. These end where they no longer matter, or they would flatten the rest.
func guides(counts []float64, times []model.Time) []shared.Guide {
	const leastShare = 0.05
	floor := leastShare * slices.MinFunc(times, func(a, b model.Time) int { return cmp.Compare(a.Total(), b.Total()) }).Total()
	lines := []shared.Guide{{Label: "Predicted"}, {Label: "its latency"}, {Label: "bandwidth"}, {Label: "compute"}}
	for i, t := range times {
		for n, seconds := range parts(t) {
			if lines[n].Dashed = true; seconds >= floor {
				lines[n].Points = append(lines[n].Points, [2]float64{counts[i], 1e3 * seconds})
			}
		}
	}
	return lines
}
