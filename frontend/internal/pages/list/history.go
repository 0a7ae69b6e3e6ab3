package list

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/chart"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// HistoryTitle is the title of the history page.
const HistoryTitle = "History · flopdeck"

// History returns the page that follows one machine's figures over time.
func History() app.Composer { return &historyPage{} }

type historyPage struct {
	app.Compo
	history *shared.History
	// figure is the one that the address asks for, which the machine may lack.
	figure   string
	err      error
	requests int
}

func (p *historyPage) OnNav(ctx app.Context) {
	api.AdoptToken()
	ui.SetTitle(HistoryTitle)
	p.requests++
	request, query := p.requests, app.Window().URL().Query()
	ctx.Async(func() {
		history, err := api.History(query.Get("host"), query.Get("figure"))
		ctx.Dispatch(func(app.Context) {
			if request != p.requests {
				return
			}
			if p.err = err; err == nil {
				p.history, p.figure = &history, cmp.Or(history.Figure.Key, query.Get("figure"))
			}
		})
	})
}

func (p *historyPage) choose(ctx app.Context, e app.Event) {
	query := url.Values{"host": {p.history.Host}, "figure": {p.figure}}
	query.Set(changed(e))
	ctx.Navigate(addressOf(query))
}

func (p *historyPage) Render() app.UI {
	h := p.history
	switch {
	case errors.Is(p.err, api.ErrNotOwner):
		return ui.Locked()
	case h == nil || h.Host == "":
		text := "One machine's figures over time appear once the page is live."
		if h != nil {
			text = "No run has both a machine's name and a headline figure yet."
		}
		return ui.Layout(ui.Message("History", app.P().Text(text), ui.Failure(p.err)))
	}
	var content []app.UI
	if len(h.Points) == 0 {
		content = append(content, app.P().Class("empty").Text("This machine has no score for that figure. Failed figures are left out."))
	} else {
		points, unit := inReadableUnit(h)
		content = append(content, historyChart(h.Figure, points, unit), app.P().Class("about").Text(historyNote(h)), historyTable(h.Figure, points, unit))
	}
	return ui.Layout(app.Div().ID("history").Class("stack").Body(
		ui.Head("History of "+h.Host, "One figure over time.", app.A().Class("button").Href("/?%s", url.Values{"host": {h.Host}}.Encode()).Text("Its runs")),
		app.Div().Class("card history").Body(
			app.Div().Class("ordering").OnChange(p.choose).Body(
				menu("host", "Machine", h.Host, entriesOf(h.Hosts, asItIs)),
				menu("figure", "Figure", p.figure, figureEntries(h.Figures)),
			),
			ui.Failure(p.err),
			app.Div().Class("stack").Body(content...),
		),
	))
}

// inReadableUnit gives all points the unit in which a headline would show the highest.
func inReadableUnit(h *shared.History) (points []shared.HistoryPoint, unit string) {
	points = slices.Clone(h.Points)
	highest := slices.MaxFunc(points, func(a, b shared.HistoryPoint) int { return cmp.Compare(a.Value, b.Value) })
	if _, unit = (shared.Figure{Value: shared.Real(highest.Value), Unit: h.Figure.Unit}).Score(); unit != h.Figure.Unit {
		for i := range points {
			p := &points[i]
			p.Value, p.Low, p.High = 1000*p.Value, 1000*p.Low, 1000*p.High // from TFlop/s to GFlop/s
		}
	}
	return points, unit
}

func historyChart(figure shared.Measure, points []shared.HistoryPoint, unit string) app.UI {
	var moments []chart.Moment
	for _, p := range points {
		if p.Date.IsZero() {
			continue
		}
		lines := []string{ui.Date(p.Date), shared.Round(p.Value) + " " + unit, repeatRange(p), p.Title, p.Work, p.Caveats}
		moments = append(moments, chart.Moment{
			Time: p.Date.Local(), Value: p.Value, Low: p.Low, High: p.High, Marked: p.Changed,
			Link: "/runs/" + p.Run, Text: strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"),
		})
	}
	return chart.History(figure.Label, ui.Dotted(unit, string(figure.Better)+" is better"), moments)
}

func repeatRange(p shared.HistoryPoint) string {
	if p.High == 0 {
		return ""
	}
	return shared.Round(p.Low) + " to " + shared.Round(p.High)
}

func historyNote(h *shared.History) string {
	note := shared.Count(h.Total, "run") + "."
	if len(h.Points) < h.Total {
		note = fmt.Sprintf("The latest %d of %d runs.", len(h.Points), h.Total)
	}
	if h.Points[0].Date.IsZero() {
		note += " Those without a date are in the table alone."
	}
	return note + " Failed figures are left out."
}

// historyTable leaves out the columns that no run has anything for.
func historyTable(figure shared.Measure, points []shared.HistoryPoint, unit string) app.UI {
	columns := []struct {
		heading, class string
		text           func(i int) string
	}{
		{"Repeats", "", func(i int) string { return repeatRange(points[i]) }},
		{"Change", "text", func(i int) string {
			if i == 0 || points[i].Changed || points[i-1].Date.IsZero() {
				return ""
			}
			return changeFrom(points[i-1], points[i], figure.Better)
		}},
		{"Work", "text", func(i int) string { return map[bool]string{true: "Differs: "}[points[i].Changed] + points[i].Work }},
		{"Caveats", "text caveat", func(i int) string { return points[i].Caveats }},
		{"Run", "text", func(i int) string {
			return ui.Dotted(points[i].Title, strings.TrimPrefix(points[i].Origin, "measured"))
		}},
	}
	head := []app.UI{app.Th().Class("text").Text("Date"), app.Th().Body(app.Span().Text(figure.Label), app.Span().Class("unit").Text(unit))}
	rows := make([][]app.UI, len(points))
	for i, p := range points {
		when := "no date"
		if !p.Date.IsZero() {
			when = ui.Date(p.Date)
		}
		rows[i] = []app.UI{app.Td().Class("text").Body(app.A().Href("/runs/%s", p.Run).Text(when)), app.Td().Class("strong").Text(shared.Round(p.Value))}
	}
	for _, c := range columns {
		texts := make([]string, len(points))
		for i := range texts {
			texts[i] = c.text(i)
		}
		if slices.Max(texts) == "" {
			continue
		}
		head = append(head, app.Th().Class(c.class).Text(c.heading))
		for i, text := range texts {
			rows[i] = append(rows[i], app.Td().Class(c.class).Text(text))
		}
	}
	slices.Reverse(rows)
	return app.Div().Class("scroll").TabIndex(0).Body(app.Table().Class("cases").Body(
		app.THead().Body(app.Tr().Body(head...)),
		app.TBody().Body(app.Range(rows).Slice(func(i int) app.UI { return app.Tr().Body(rows[i]...) })),
	))
}

// changeFrom compares two runs of the same work.
func changeFrom(before, p shared.HistoryPoint, better shared.Direction) string {
	judgement := "worse"
	switch {
	case p.Value == before.Value:
		return "none"
	case p.High > 0 && before.High > 0 && p.Low <= before.High && before.Low <= p.High:
		judgement = "within the spread"
	case p.Value > before.Value == (better == shared.Higher):
		judgement = "better"
	}
	return fmt.Sprintf("%+.1f%% %s", 100*(p.Value/before.Value-1), judgement)
}
