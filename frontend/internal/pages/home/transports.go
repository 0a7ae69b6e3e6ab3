package home

import (
	"cmp"
	"slices"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// transportField offers one transport, or several to a suite that compares them.
func transportField(suite shared.Suite, transports []string) app.UI {
	if !suite.Compares {
		return ui.Field("Transport", "What carries messages.", choice("transport", transports, shared.Auto))
	}
	transports = slices.DeleteFunc(slices.Clone(transports), func(name string) bool { return name == shared.Auto })
	return app.FieldSet().Class("field ticks").Body(
		app.Legend().Text("Transports"),
		app.Div().Body(app.Range(transports).Slice(func(i int) app.UI {
			return app.Label().Body(app.Input().Type("checkbox").Name("transport").Value(transports[i]), app.Span().Text(transports[i]))
		})),
		app.Span().Class("about").Text("Tick several to compare, or none for the fastest."),
	)
}

func chosenTransports(form app.Value) string {
	chosen := app.Window().Get("FormData").New(form).Call("getAll", "transport")
	names := make([]string, chosen.Length())
	for i := range names {
		names[i] = chosen.Index(i).String()
	}
	return cmp.Or(strings.Join(names, ","), shared.Auto)
}
