package pages

import (
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/shared"
)

type place struct{ label, path string }

// places are the owner's pages, in the order of the masthead.
var places = []place{
	{"Runs", "/"},
	{"Lessons", shared.LessonsPath},
	{"History", HistoryPath},
	{"Agents", AgentsPath},
	{"Rooms", RoomsPath},
}

// navigation is empty for a visitor, to whom these pages would only say that they need the owner's link.
func navigation() app.UI {
	if !app.IsClient || !api.HasOwnersToken() {
		return app.Nav().Hidden(true)
	}
	here := app.Window().URL().Path
	return app.Nav().Aria("label", "Main").Body(app.Range(places).Slice(func(i int) app.UI {
		p := places[i]
		link := app.A().Href("%s", p.path).Text(p.label)
		if here == p.path || strings.HasPrefix(here, p.path+"/") {
			return link.Aria("current", "page")
		}
		return link
	}))
}
