package profile

import (
	"cmp"
	"fmt"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/chart"
	"github.com/flopdeck/flopdeck/frontend/internal/report"
	"github.com/flopdeck/flopdeck/frontend/internal/view"
	"github.com/flopdeck/flopdeck/shared"
)

// cards shows a snapshot. It renders only for a new one, or when one of its own controls is used.
type cards struct {
	app.Compo
	Shown   *snapshot
	Options view.Options
	listed  bool
}

var (
	orderChoice   = view.Choice{Key: view.Balance, Labels: []string{"By rank", "By MPI time"}}
	sizeChoice    = view.Choice{Key: view.Sizes, Labels: sizeViews}
	trafficChoice = view.Choice{Key: view.Traffic, Labels: trafficViews}
)

func (c *cards) Render() app.UI {
	s := c.Shown
	return app.Div().Class("groups").Body(
		app.Section().ID("job").Class("card group wide stack").Body(
			app.P().Class("notice warn").Text(s.gaps),
			app.Code().Text(s.command),
			report.Facts(s.header),
		),
		card("regions", "Regions", "Means over the ranks. Regions do not overlap: the row of one that has phases is what those leave over.", nil,
			&report.Sortable{Table: s.regions, By: "share"}),
		card("shares", "Share of MPI time", "The time inside each call, waiting included, summed over the ranks.", nil, c.shares()),
		card("counters", "Hardware counters", "The events that each rank counted; in a run of flopdeck's, those of its compute thread.", nil, c.counters()).Class("wide"),
		card("events", "Communication Event Statistics",
			"A row for each call and buffer size, over all ranks and peers. Sizes are rounded down to their three highest bits.", nil,
			&report.Sortable{Table: s.eventTable(), By: "total"}, c.callList()).Class("wide"),
		card("balance", "Balance by rank", "A rank with little MPI time is often the one that the others wait for.",
			orderChoice.Switcher(c.Options), charts(s.balance(orderChoice.Chosen(c.Options) > 0))).Class("wide"),
		card("sizes", "Message Buffer Size Distributions", "How each call's time and count spread over its sizes. A cumulative line includes all smaller sizes.",
			sizeChoice.Switcher(c.Options), c.distributions()).Class("wide"),
		card("traffic", "Communication Topology", "Point-to-point sends between ranks, without collectives. Point at a cell, or go there by the arrow keys, for its value.",
			trafficChoice.Switcher(c.Options), c.trafficMap()),
		card("hosts", "Memory by host", "The sum of the ranks' peak resident sizes over the whole job.", nil,
			&report.Sortable{Table: s.hosts, By: "memory"}),
	)
}

func card(id, title, about string, control app.UI, content ...app.UI) app.HTMLSection {
	head := app.Div().Class("card-head").Body(app.Div().Body(app.H3().Body(view.Jump(id).Text(title)), app.P().Class("about").Text(about)), control)
	return app.Section().ID("%s", id).Class("card group").Body(append([]app.UI{head}, content...)...)
}

func charts(tables []shared.Table) app.UI {
	return app.Div().Class("charts").Body(app.Range(tables).Slice(func(i int) app.UI { return chart.Draw(&tables[i], tables[i].Charts[0]) }))
}

func nothing(why string) app.UI { return app.P().Class("empty").Text(why) }

func (c *cards) shares() app.UI {
	calls, whole := c.Shown.calls, c.Shown.total.MPI
	if len(calls) == 0 {
		return nothing("No call is recorded in this scope.")
	}
	return app.Ul().Class("shares").Body(app.Range(calls[:min(len(calls), mostNames)]).Slice(func(i int) app.UI {
		share := shared.Percent(calls[i].Total, whole)
		return app.Li().Body(
			app.Span().Text(calls[i].Name), chart.Meter(calls[i].Total/calls[0].Total, min(i, namedCalls)),
			app.Span().Class("number").Text(fmt.Sprintf("%.2f %%", share)), app.Span().Class("unit").Text(shared.Round(calls[i].Total)+" s"),
		)
	}))
}

// callList makes its rows in the browser only while they are shown.
func (c *cards) callList() app.UI {
	list := &c.Shown.longest
	title := "Call list, by rank and peer: " + shared.Count(list.seen, "row")
	if len(list.records) < list.seen {
		title = fmt.Sprintf("Call list, by rank and peer: the %d rows with the most time (the JSON has all %d)", len(list.records), list.seen)
	}
	return app.Details().ID("calls").Class("more").
		OnToggle(func(ctx app.Context, _ app.Event) { c.listed = ctx.JSSrc().Get("open").Bool() }).
		Body(app.Summary().Text(title), app.If(c.listed || app.IsServer, func() app.UI { return &report.Sortable{Table: list.table(), By: "total"} }))
}

func (c *cards) distributions() app.UI {
	if len(c.Shown.events) > 0 && len(c.Shown.sized()) == 0 {
		return nothing("This profile does not have the sizes of the calls.")
	}
	return charts(c.Shown.distributions(sizeView(sizeChoice.Chosen(c.Options))))
}

func (c *cards) trafficMap() app.UI {
	t := &c.Shown.traffic
	switch {
	case t.sends == 0 && t.peerless > 0:
		return nothing("This profile does not have the destinations of the sends.")
	case t.sends == 0:
		return nothing("No rank sent to another in this scope, except through collectives.")
	}
	var missing string
	if t.peerless > 0 {
		missing = "Left out for want of a destination: " + shared.Count(t.peerless, "send") + "."
	}
	chosen := trafficChoice.Chosen(c.Options)
	m := t.matrix(trafficView(chosen))
	m.Title = trafficViews[chosen]
	return app.Div().Body(m.Draw(fmt.Sprint(c.Shown.key, " ", chosen)), app.P().Class("notice").Text(missing))
}

func (c *cards) counters() app.UI {
	table := c.Shown.counterTable()
	if len(table.Cases) == 0 {
		return app.P().Class("notice").Text(cmp.Or(c.Shown.uncounted, "Nothing was counted in this scope."))
	}
	return app.Div().Body(&report.Sortable{Table: table}, app.P().Class("notice").Text(c.Shown.uncounted))
}
