package comparison

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/chart"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/compare"
)

// seriesName tells a run in a legend.
func seriesName(r compare.Run) string {
	const most = 28
	if title := []rune(r.Title); len(title) > most {
		r.Title = string(title[:most]) + "…"
	}
	return r.Letter + " · " + r.Title
}

func (v view) radar() app.UI {
	if v.Radar == nil {
		return nil
	}
	var names []string
	var rows []app.UI
	series := make([]chart.RadarSeries, len(v.Runs))
	for _, axis := range v.Radar {
		var plain []compare.Cell // the scores above have the ratios and the caveats
		for i, r := range v.Runs {
			plain = append(plain, compare.Cell{Value: axis.Cells[i].Value, Failed: axis.Cells[i].Failed})
			series[i] = chart.RadarSeries{Name: seriesName(r), Shares: append(series[i].Shares, axis.Shares[i])}
		}
		names, rows = append(names, axis.Label), append(rows, row([]app.UI{app.Text(axis.Label)}, plain, axis.Unit))
	}
	const title = "HPCC's radar chart"
	return card("radar", title, "The best run reaches the rim of each axis, and the centre is zero. PP is the rate per process, and SN that of a single one.",
		app.Div().Class("pair").Body(chart.Radar(title, names, series), v.table("Axis", app.TBody().Body(rows...))))
}

func (v view) sweeps(g *compare.Group) app.UI {
	if len(g.Sweeps) == 0 {
		return nil
	}
	return card("", g.Title, "", app.Div().Class("pair").Body(app.Range(g.Sweeps).Slice(func(i int) app.UI {
		s := g.Sweeps[i]
		var rows []app.UI
		for _, p := range s.Points {
			rows = append(rows, row([]app.UI{app.Text(p.At.String() + " " + s.X.Unit)}, p.Cells, s.Y.Unit))
		}
		table := v.table(s.X.Label, app.TBody().Body(rows...))
		if !s.Curve {
			return table
		}
		return app.Div().Body(v.curves(g.Title, s), more("Values and ratios", table))
	})))
}

// curves overlays the runs. Each begins with an empty case, so that it has its own line style even where another is missing.
func (v view) curves(title string, s *compare.Sweep) app.UI {
	x, y := s.X, s.Y
	x.Key, y.Key = "x", "y"
	t := &shared.Table{Title: title, Columns: []shared.Column{{Key: "run"}, x, y}}
	for i, r := range v.Runs {
		name := shared.Text(seriesName(r))
		t.Cases = append(t.Cases, shared.Case{Values: []shared.Value{name}})
		for _, p := range s.Points {
			if c := p.Cells[i]; c.Failed || !c.Value.IsZero() {
				t.Cases = append(t.Cases, shared.Case{Values: []shared.Value{name, p.At, c.Value}, Repeats: map[string]*shared.Repeats{y.Key: c.Repeats}})
			}
		}
	}
	return chart.Draw(t, shared.Chart{Kind: shared.Lines, Title: s.Title(), X: x.Key, Y: []string{y.Key}, LogX: s.LogX, LogY: s.LogY, Split: []string{"run"}})
}
