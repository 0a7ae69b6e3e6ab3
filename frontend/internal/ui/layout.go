// Package ui holds what all pages share: the frame around them, their notices and fields, and their words.
//
// go-app matches children by position, so a part that comes and goes stays in place as an empty element.
package ui

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
)

// Layout puts a page's content under the masthead.
func Layout(content ...app.UI) app.UI { return LayoutFrom("/", content...) }

// LayoutFrom is [Layout] for a page whose viewers have another home than the owner's.
func LayoutFrom(home string, content ...app.UI) app.UI {
	return app.Div().Body(
		app.Header().Class("masthead").Body(
			app.A().Class("skip button").Href("#content").Text("Skip to content"),
			app.A().Class("brand").Href("%s", home).Body(app.Img().Src("/web/icon.svg").Alt("Home"), app.Span().Text("flopdeck")),
			navigation(),
		),
		app.Main().ID("content").Body(content...),
	)
}

// Head stands above the cards of a page.
func Head(title, about string, actions ...app.UI) app.UI {
	return app.Div().Class("page-head").Body(
		app.Div().Body(app.H1().Text(title), app.P().Class("run-facts").Text(about)),
		app.Div().Class("actions").Body(actions...),
	)
}

// Message is a card that stands in place of a page's content.
func Message(title string, content ...app.UI) app.HTMLSection {
	return app.Section().Class("card message").Body(append([]app.UI{app.H1().Text(title)}, content...)...)
}

// Problem returns a page that says what went wrong.
func Problem(title, explanation string) app.UI {
	return Layout(Message(title, app.P().Text(explanation), app.P().Body(app.A().Href("/").Text("Go to the list of runs"))))
}

// Locked stands in for a page of the owner's.
func Locked() app.UI {
	board := api.VisitedBoard()
	return Layout(Message("Open the owner's link",
		app.P().Text("Starting and listing runs needs the owner's token. The link that carries it is printed in the terminal by"),
		app.P().Body(app.Code().Text("flopdeck serve")),
		app.P().Text("It ends in #token=… and is needed once in each browser. The link to a single run opens without it."),
		app.If(board != "", func() app.UI { return app.P().Body(app.A().Href("%s", board).Text("Back to the board")) }),
	).ID("locked"))
}

// SetTitle changes that of the browser's tab.
func SetTitle(title string) { app.Window().Get("document").Set("title", title) }
