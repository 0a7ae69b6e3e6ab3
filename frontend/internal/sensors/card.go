// Package sensors shows what the machines of a run said about themselves.
package sensors

import (
	"cmp"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/chart"
	"github.com/flopdeck/flopdeck/frontend/internal/report"
	"github.com/flopdeck/flopdeck/frontend/internal/view"
	"github.com/flopdeck/flopdeck/shared"
)

const id, title = "sensors", "Sensors"

// Links leads to the card of a run, if that has plots.
func Links(r *shared.Result) []report.Link {
	if r.Sensors == nil || len(r.Sensors.Curves) == 0 {
		return nil
	}
	return []report.Link{{ID: id, Title: title}}
}

// Card returns the card of a run, which is nil if that was not sampled.
func Card(r *shared.Result) app.UI {
	if r.Sensors == nil {
		return nil
	}
	return &card{Sensors: r.Sensors, PerWattGaps: r.PerWattGaps()}
}

// card renders again only when an event has replaced its sensors.
type card struct {
	app.Compo
	Sensors     *shared.Sensors
	PerWattGaps string
}

func (c *card) Render() app.UI {
	s := c.Sensors
	content := []app.UI{
		app.H2().Body(view.Jump(id).Text(title)),
		app.P().Class("notice warn").Text(s.ThrottledHosts()),
		app.P().ID("missing").Class("about").Text(s.Gaps()),
		app.P().Class("about").Text(c.PerWattGaps),
	}
	for _, p := range plots {
		content = append(content, p.draw(s))
	}
	for _, t := range []shared.Table{s.HostTable(), s.SectionTable()} {
		if len(t.Cases) > 0 {
			content = append(content, app.Details().Class("more").Body(app.Summary().Text(t.Title), &report.Sortable{Table: t}))
		}
	}
	return app.Section().ID(id).Class("card").Body(content...)
}

type plot struct {
	quantity    shared.Quantity
	title, unit string
}

var plots = []plot{
	{shared.Clock, "Mean clock of the CPUs in use", "GHz"},
	{shared.Temperature, "Temperature of the hottest CPU", "°C"},
	{shared.Power, "Power of a machine", "W"},
}

// draw returns nil if no host has the quantity.
func (p plot) draw(s *shared.Sensors) app.UI {
	steps := 0
	for _, c := range s.Curves {
		steps = max(steps, len(c.Values))
	}
	unit, seconds := timeUnit(float64(steps) * s.Step)
	t := &shared.Table{Title: title, Columns: []shared.Column{{Key: "time", Label: "Time", Unit: unit}, {Key: "host"}, {Key: "value", Unit: p.unit}}}
	for _, c := range s.Curves {
		for i := 0; i < len(c.Values) && c.Quantity == p.quantity; i++ {
			name := cmp.Or(c.Host, c.Statistic)
			t.Columns[2].Label = name // for a lone line, which is named by its column
			middle := (float64(i) + 0.5) * s.Step / seconds
			t.Cases = append(t.Cases, shared.Case{Values: []shared.Value{shared.Real(middle), shared.Text(name), c.Values[i]}})
		}
	}
	if t.Cases == nil {
		return nil
	}
	var sections, throttled []chart.Stretch
	for _, section := range s.Sections {
		sections = append(sections, chart.Stretch{From: section.From / seconds, To: section.To / seconds, Name: section.Name})
	}
	for _, period := range s.Throttled {
		throttled = append(throttled, chart.Stretch{From: period.From / seconds, To: period.To / seconds, Name: "throttled"})
	}
	lines := shared.Chart{Kind: shared.Lines, Title: p.title, X: "time", Y: []string{"value"}, Split: []string{"host"}}
	return chart.Timeline(t, lines, float64(steps)*s.Step/seconds, sections, throttled)
}

func timeUnit(duration float64) (name string, seconds float64) {
	switch {
	case duration > 3*3600:
		return "h", 3600
	case duration > 300:
		return "min", 60
	}
	return "s", 1
}
