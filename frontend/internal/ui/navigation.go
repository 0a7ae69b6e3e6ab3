package ui

import (
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/shared"
)

// The addresses of the owner's pages.
const (
	HistoryPath = "/history"
	AgentsPath  = "/agents"
	RoomsPath   = "/rooms"
)

// places are the owner's pages, in the order of the masthead. A path that starts with within belongs to the place.
var places = []struct{ label, path, within string }{
	{"Runs", "/", "/runs/"},
	{"Lessons", shared.LessonsPath, shared.LessonsPath},
	{"History", HistoryPath, HistoryPath},
	{"Agents", AgentsPath, AgentsPath},
	{"Rooms", RoomsPath, RoomsPath},
}

// navigation is empty for a visitor, to whom these pages would only say that they need the owner's link.
// The server cannot tell who asks for a page, so it hides the links, and web/page.js shows them to the owner.
func navigation() app.UI {
	var here string
	if app.IsClient {
		if !api.HasOwnersToken() {
			return app.Nav().Hidden(true)
		}
		here = app.Window().URL().Path
	}
	return app.Nav().Aria("label", "Main").Hidden(app.IsServer).Body(app.Range(places).Slice(func(i int) app.UI {
		p := places[i]
		link := app.A().Href("%s", p.path).Text(p.label)
		if here == p.path || strings.HasPrefix(here, p.within) {
			return link.Aria("current", "page")
		}
		return link
	}))
}
