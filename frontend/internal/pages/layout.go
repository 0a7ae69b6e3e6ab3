// Package pages holds the dashboard's pages, and the parts of them that talk to the server.
//
// go-app matches children by position, so a part that comes and goes stays in place as an empty element.
package pages

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

func layout(content ...app.UI) app.UI { return layoutFrom("/", content...) }

// layoutFrom is for a page whose viewers have another home than the owner's.
func layoutFrom(home string, content ...app.UI) app.UI {
	return app.Div().Body(
		app.Header().Class("masthead").Body(
			app.A().Class("brand").Href("%s", home).Body(app.Img().Src("/web/icon.svg").Alt("Home"), app.Span().Text("flopdeck")),
			navigation(),
		),
		app.Main().Body(content...),
	)
}

// Problem returns a page that says what went wrong.
func Problem(title, explanation string) app.UI {
	return layout(app.Section().Class("card message").Body(
		app.H1().Text(title),
		app.P().Text(explanation),
		app.P().Body(app.A().Href("/").Text("Go to the list of runs")),
	))
}

// notice is hidden while it has no text.
func notice(tone, text string) app.UI {
	return app.P().Class("notice", tone).Role("alert").Text(text)
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func setTitle(title string) { app.Window().Get("document").Set("title", title) }

// longestAcronym is the length beyond which a suite's name is taken for a word.
const longestAcronym = 6

func suiteName(suite string) string {
	switch {
	case suite == shared.AllSuites:
		return "All suites"
	case len(suite) > longestAcronym && !strings.Contains(suite, "-"): // IMB-EXT is two acronyms
		_, size := utf8.DecodeRuneInString(suite)
		return strings.ToUpper(suite[:size]) + suite[size:]
	default:
		return strings.ToUpper(suite)
	}
}

// settings leaves out what an imported run does not state.
func settings(preset string, ranks int, transport string) string {
	if ranks <= 0 {
		return dotted(preset, transport)
	}
	return dotted(preset, shared.Count(ranks, "rank"), transport)
}

// dotted joins the facts that are known.
func dotted(facts ...string) string {
	return strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · ")
}

func date(t time.Time) string { return t.Local().Format("2 Jan 2006, 15:04") }

// formText returns what a form's control holds, and nothing if there is no such control or it is disabled.
func formText(form app.Value, name string) string {
	if value := app.Window().Get("FormData").New(form).Call("get", name); value.Truthy() {
		return value.String()
	}
	return ""
}
