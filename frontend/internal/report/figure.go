package report

import (
	"cmp"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// Headlines shows the figures that sum up a run, and explains the caveats of all its figures.
type Headlines struct {
	app.Compo
	Figures []shared.Figure
	Caveats []shared.Caveat
	// Context is a sentence that sets a figure beside published ones.
	Context string
}

// Render implements [app.Composer].
func (h *Headlines) Render() app.UI {
	return app.Section().Class("headlines").Aria("label", "Headline figures").Body(
		scores(h.Figures),
		app.P().ID("context").Text(h.Context),
		app.Ul().Class("caveats").Body(app.Range(h.Caveats).Slice(func(i int) app.UI { return Caveat(h.Caveats[i]) })),
	)
}

// scores shows figures as tiles, with their explanations in view.
func scores(figures []shared.Figure) app.UI {
	return app.Div().Class("scores").Body(app.Range(figures).Slice(func(i int) app.UI {
		f := figures[i]
		return app.Div().Class("score").Body(
			app.Div().Class("label").Text(f.Label),
			Quantity(f),
			badges(f),
			repeats(f),
			app.P().Class("spread").Text(spread(f)),
			app.P().Class("about").Text(f.About),
		)
	}))
}

// rows shows figures as aligned lines.
func rows(figures []shared.Figure) app.UI {
	return app.Div().Class("rows").Body(app.Range(figures).Slice(func(i int) app.UI {
		f := figures[i]
		return row(f.Label, Quantity(f), app.P().Class("about").Text(f.About), repeats(f), app.P().Class("spread").Text(spread(f)), badges(f))
	}))
}

// Facts shows facts as aligned lines.
func Facts(facts []shared.Fact) app.UI {
	return app.Div().Class("rows facts").Body(app.Range(facts).Slice(func(i int) app.UI {
		f := facts[i]
		value := app.Span().Class("fact").Text(cmp.Or(f.Value, absent))
		if f.Value == "" {
			value = value.Class("absent")
		}
		return row(f.Label, value, app.P().Class("about").Text(f.About))
	}))
}

// row is a label and its value, which opens to an explanation by click, touch or key.
func row(label string, value app.UI, explanation ...app.UI) app.UI {
	line := app.Summary().Body(app.Span().Class("label").Text(label), value)
	return app.Details().Class("row").Body(append([]app.UI{line}, explanation...)...)
}
