// Package timeline shows a run's trace on a canvas: a row for each rank, and an arrow for each message.
package timeline

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/report"
	"github.com/flopdeck/flopdeck/frontend/internal/view"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	id, title = "timeline", "Timeline"
	// mostPhases and mostSections bound the legend and the list to choose from.
	mostPhases, mostSections = 24, 500

	pointerHelp = "Click for detail, drag to move, and pinch or, after a click, scroll to zoom. " +
		"Where calls are too brief to draw one by one, a bar's height is their share of the time."
	keyHelp = "Keys: + and − zoom, ← and → move, 0 shows all, ↑ and ↓ choose a rank, comma and full stop a call, and Enter zooms to it."
)

// Links leads to the timeline of a run, if that has one.
func Links(r *shared.Result, options view.Options) []report.Link {
	if r.Trace == nil || options.File {
		return nil
	}
	return []report.Link{{ID: id, Title: title}}
}

// Card returns the timeline of a run. It is nil unless the server has the trace, or will have it.
func Card(r *shared.Result, options view.Options) app.UI {
	switch {
	case Links(r, options) != nil:
		return &card{Run: r.ID, Extent: r.TraceExtent(), Gaps: strings.Join(r.TraceGaps(), "\n")}
	case r.Spec.Trace && r.Spec.Sweep == nil && !r.Status.Ended() && !options.File:
		return app.Section().Class("card").Body(app.H2().Text(title), app.P().Class("about").Text("The ranks send their trace when the run ends."))
	}
	return nil
}

type card struct {
	app.Compo
	Run, Extent, Gaps string
	index             *index
	input             *input
	err               error
}

func (c *card) OnMount(ctx app.Context) {
	ctx.Async(func() {
		t, err := api.Trace(c.Run)
		ctx.Dispatch(func(ctx app.Context) {
			if c.err = err; err == nil {
				c.index = newIndex(t)
				ctx.Defer(c.attach)
			}
		})
	})
}

func (c *card) attach(ctx app.Context) {
	part := func(selector string) app.Value { return c.JSValue().Call("querySelector", selector) }
	c.input = &input{canvas: newCanvas(c.index, part("canvas"), part(".shown")), onSelect: func() { ctx.Dispatch(nil) }}
	c.input.attach()
}

func (c *card) OnDismount() {
	if c.input != nil {
		c.input.detach()
	}
}

func (c *card) Render() app.UI {
	content := []app.UI{
		app.Div().Class("card-head").Body(
			app.Div().Body(app.H2().Body(view.Jump(id).Text(title)), app.P().Class("about").Text(c.Extent)),
			app.If(c.index != nil, c.controls),
		),
		app.P().Class("notice warn").Text(c.Gaps),
	}
	switch {
	case c.err != nil:
		content = append(content, app.P().Class("notice bad").Text("The trace cannot be shown: "+c.err.Error()))
	case c.index == nil:
		content = append(content, app.P().Class("empty").Text("The timeline is drawn once the live dashboard has loaded the trace."))
	default:
		content = append(content,
			app.Canvas().TabIndex(0).Role("application").Aria("label", "Timeline of the ranks").Aria("describedby", "timeline-keys"),
			app.P().Class("shown about"),
			c.legend(),
			c.detail(),
		)
	}
	return app.Section().ID(id).Class("card").Body(content...)
}

func (c *card) controls() app.UI {
	button := func(text, label string, act func(*input)) app.UI {
		return app.Button().Title("%s", label).Aria("label", label).Text(text).OnClick(func(ctx app.Context, _ app.Event) {
			act(c.input)
			ctx.PreventUpdate()
		})
	}
	options := []app.UI{app.Option().Value("all").Text("Go to section…")}
	for i, s := range c.index.sections[:min(len(c.index.sections), mostSections)] {
		options = append(options, app.Option().Value(strconv.Itoa(i)).Text(c.index.Text(s.Name)))
	}
	return app.Div().Class("actions").Body(
		app.Select().Name("timeline-section").Aria("label", "Section to show").Hidden(len(options) <= 2).OnChange(c.jump).Body(options...),
		button("←", "Earlier", func(in *input) { in.pan(-panStep) }),
		button("→", "Later", func(in *input) { in.pan(panStep) }),
		button("+", "Zoom in", func(in *input) { in.zoom(zoomStep) }),
		button("−", "Zoom out", func(in *input) { in.zoom(1.0 / zoomStep) }),
		button("All", "Show all", func(in *input) { in.show(in.whole) }),
		app.If(app.Window().Get("document").Get("fullscreenEnabled").Truthy(), func() app.UI {
			return button("Full screen", "Full screen", func(*input) { c.toggleScreen() })
		}),
	)
}

func (c *card) jump(ctx app.Context, _ app.Event) {
	w := c.index.whole
	if i, err := strconv.Atoi(ctx.JSSrc().Get("value").String()); err == nil {
		w = around(c.index.sections[i].Begin, c.index.sections[i].End)
	}
	c.input.show(w)
}

func (c *card) toggleScreen() {
	if document := app.Window().Get("document"); document.Get("fullscreenElement").Truthy() {
		document.Call("exitFullscreen")
	} else {
		c.JSValue().Call("requestFullscreen")
	}
}

func (c *card) legend() app.UI {
	x := c.index
	entry := func(i ink, label string) app.UI {
		return app.Li().Body(app.Span().Class(fmt.Sprint("swatch ink-", i)), app.Span().Text(label))
	}
	calls, phases := []app.UI{app.Li().Class("about").Text("Calls")}, []app.UI{app.Li().Class("about").Text("Phases")}
	for i := sendInk; i <= openInk; i++ {
		if x.used[i] {
			calls = append(calls, entry(i, inkLabels[i]))
		}
	}
	for _, name := range x.phases[:min(len(x.phases), mostPhases)] {
		phases = append(phases, entry(x.phaseInks[name], x.Text(name)))
	}
	phases = append(phases, entry(computeInk, inkLabels[computeInk]))
	for _, i := range []ink{markInk, unknownInk} {
		if x.used[i] {
			phases = append(phases, entry(i, inkLabels[i]))
		}
	}
	return app.Div().Class("keys").Body(app.Ul().Class("legend").Body(calls...), app.Ul().Class("legend").Body(phases...))
}

func (c *card) detail() app.UI {
	var heading string
	var facts []fact
	if c.input != nil && c.input.selected.made {
		heading, facts = c.input.selected.describe(c.index.Trace)
	}
	return app.Div().Body(
		app.Div().Class("detail").Aria("live", "polite").Hidden(heading == "").Body(
			app.H3().Text(heading),
			app.Dl().Body(app.Range(facts).Slice(func(i int) app.UI {
				return app.Div().Body(app.Dt().Text(facts[i].label), app.Dd().Text(facts[i].value))
			})),
		),
		app.P().Class("about").Text(pointerHelp),
		app.P().ID("timeline-keys").Class("about").Text(keyHelp),
	)
}
