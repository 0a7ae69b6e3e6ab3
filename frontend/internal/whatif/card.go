// Package whatif lets the reader of a predict run change its machine, and shows what the model then predicts.
package whatif

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/report"
	"github.com/flopdeck/flopdeck/frontend/internal/view"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/model"
)

const id, title = view.WhatIf, "What if?"

// Links leads to the card of a run, if that has one.
func Links(r *shared.Result) []report.Link {
	if _, known := model.Fitted(r); !known {
		return nil
	}
	return []report.Link{{ID: id, Title: title}}
}

// Card returns the card of a run, which is nil unless that has fitted the model. A file has none, as it has no sliders.
func Card(r *shared.Result, options view.Options) app.UI {
	fitted, known := model.Fitted(r)
	if !known || options.File {
		return nil
	}
	c := &card{Fitted: fitted, Options: options}
	for i, w := range works() {
		if size, seconds, found := model.Measured(r, w); found {
			c.Points = append(c.Points, point{i, size, seconds})
		}
	}
	return c
}

// A point is the measurement of one of [works].
type point struct {
	Work          int
	Size, Seconds float64
}

type card struct {
	app.Compo
	Fitted  model.Machine
	Points  []point
	Options view.Options
	// dragged holds the settings while a slider moves. Browsers limit how often the address may change.
	dragged *settings
}

func (c *card) settings() settings {
	if c.dragged != nil {
		return *c.dragged
	}
	return readSettings(c.Options.Get(id), c.Fitted.Ranks)
}

func (c *card) Render() app.UI {
	s := c.settings()
	m := s.imagine(c.Fitted)
	about := "The formulas of this run, on a machine that you make up. Only what is called measured has been run."
	if c.Fitted.Sharing > 1 {
		about += " Each node here has cores of its own, while the ranks of the run took turns on theirs."
	}
	var controls []app.UI
	for i, slider := range sliders(c.Fitted.Ranks) {
		controls = append(controls, c.control(i, slider, s[i]))
	}
	return app.Section().ID(id).Class("card stack").Body(
		app.Div().Body(
			app.H2().Body(view.Jump(id).Text(title), app.Span().Class("badge warn").Text("prediction")),
			app.P().Class("about").Text(about),
		),
		app.Div().Class("sliders").Body(controls...),
		app.Div().Class("actions").Body(
			app.P().ID("imagined").Text(fmt.Sprintf("%s of %s GFlop/s, a latency of %s and %s MB/s",
				shared.Count(m.Ranks, "node"), shared.Round(m.Flops/1e9), span(m.Latency), shared.Round(m.Bandwidth/1e6))),
			app.Button().Type("button").Text("Reset").OnClick(func(app.Context, app.Event) { c.show("") }),
		),
		c.charts(s),
		c.table(s),
	)
}

func (c *card) control(i int, s slider, value float64) app.UI {
	move := func(ctx app.Context, _ app.Event) {
		stop, _ := strconv.Atoi(ctx.JSSrc().Get("value").String())
		moved := c.settings()
		moved[i] = s.stops[min(max(stop, 0), len(s.stops)-1)]
		c.dragged = &moved
	}
	return app.Label().Class("field").Body(
		app.Span().Class("label").Body(app.Span().Text(s.label), app.Span().Class("setting").Aria("hidden", true).Text(s.says(value))),
		app.Input().Type("range").Name("%s", s.name).Max(len(s.stops)-1).Value(strconv.Itoa(slices.Index(s.stops, value))).
			Aria("valuetext", s.says(value)).OnInput(move).
			OnChange(func(ctx app.Context, e app.Event) {
				move(ctx, e)
				c.show(c.dragged.String())
			}),
	)
}

// show puts settings into the address, so that its link shows the same.
func (c *card) show(settings string) {
	c.Options, c.dragged = c.Options.With(id, settings), nil
	c.Options.Show(id)
}

// span returns seconds in the unit that suits them.
func span(seconds float64) string {
	switch {
	case seconds >= 1:
		return shared.Round(seconds) + " s"
	case seconds >= 1e-3:
		return shared.Round(seconds*1e3) + " ms"
	}
	return shared.Round(seconds*1e6) + " µs"
}
