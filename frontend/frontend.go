// Package frontend is the dashboard: go-app pages that the backend pre-renders,
// and that come alive in the browser as wasm.
package frontend

import (
	"regexp"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/pages/agents"
	"github.com/flopdeck/flopdeck/frontend/internal/pages/classroom"
	"github.com/flopdeck/flopdeck/frontend/internal/pages/comparison"
	"github.com/flopdeck/flopdeck/frontend/internal/pages/home"
	"github.com/flopdeck/flopdeck/frontend/internal/pages/lessons"
	"github.com/flopdeck/flopdeck/frontend/internal/pages/list"
	"github.com/flopdeck/flopdeck/frontend/internal/pages/run"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/compare"
)

// Page is a pre-rendered page.
type Page struct {
	// Title is plain text.
	Title string
	// HTML is one element, which must be the first of the document's body.
	HTML string
}

const runPattern = "^/runs/" + shared.IDPattern

var runPath = regexp.MustCompile(runPattern + "$")

// IsRunPath reports whether path has the form of a run's page.
func IsRunPath(path string) bool { return runPath.MatchString(path) }

// Start runs the dashboard in a browser, and does not return there.
func Start() {
	api.AdoptToken()
	app.Route("/", home.Page)
	app.RouteWithRegexp(runPattern+"$", func() app.Composer { return run.Page(api.TakeEmbeddedResult(), api.PublicURL(), app.Window().URL()) })
	app.RouteWithRegexp(runPattern+"/replay$", func() app.Composer { return run.Replay(api.TakeEmbeddedResult()) })
	app.RouteWithRegexp(runPattern+"/present$", func() app.Composer { return run.Present(api.TakeEmbeddedResult(), api.PublicURL()) })
	app.Route(compare.Path, comparison.Live)
	app.Route(api.BoardPath, list.Board)
	app.Route(ui.HistoryPath, list.History)
	app.Route(ui.AgentsPath, agents.Page)
	app.Route(shared.LessonsPath, func() app.Composer { return lessons.List(api.TakeEmbedded[shared.Lessons]("lesson")) })
	app.RouteWithRegexp("^"+shared.LessonsPath+"/[^/]+$", func() app.Composer { return lessons.Page(api.TakeEmbedded[shared.Lesson]("lesson"), api.PublicURL()) })
	app.Route(ui.RoomsPath, classroom.Rooms)
	app.RouteWithRegexp("^"+ui.RoomsPath+"/[^/]+$", classroom.Room)
	app.RunWhenOnBrowser()
}
