// Package frontend is the dashboard: go-app pages that the backend pre-renders,
// and that come alive in the browser as wasm.
package frontend

import (
	"net/url"
	"regexp"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/pages"
	"github.com/flopdeck/flopdeck/shared"
)

var runPath = regexp.MustCompile(`^/runs/[a-z2-7]{26}$`)

// IsRunPath reports whether path has the form of a run's page.
func IsRunPath(path string) bool { return runPath.MatchString(path) }

// Start runs the dashboard in a browser, and does not return there.
func Start() {
	api.AdoptToken()
	app.Route("/", pages.Home)
	app.RouteWithRegexp(runPath.String(), func() app.Composer {
		return pages.Run(api.TakeEmbeddedResult(), api.PublicURL(), app.Window().URL())
	})
	routeRoomPages()
	routePresentPages()
	routeComparePages()
	routeListPages()
	routeLessonPages()
	app.RunWhenOnBrowser()
}

// Page is a pre-rendered page.
type Page struct {
	// Title is plain text.
	Title string
	// HTML is one element, which must be the first of the document's body.
	HTML string
}

// Home returns the page that starts and lists runs. It holds nothing of the owner's until it is live.
func Home() Page { return Page{pages.HomeTitle, prerender(pages.Home())} }

// Run returns the page of a run, with all its tables and charts.
func Run(result *shared.Result) Page { return RunAt(result, "", &url.URL{}) }

// RunAt is [Run] with the options that the page's address holds. Its link starts with server.
func RunAt(result *shared.Result, server string, address *url.URL) Page {
	return Page{pages.RunTitle(result), prerender(pages.Run(result, server, address))}
}

// RunFile is [Run] for a file: the page refers to no server, and has no control that needs one.
func RunFile(result *shared.Result) Page {
	return Page{pages.RunTitle(result), prerender(pages.RunFile(result))}
}

// RunLink returns the link to a run on a server. Of an address it keeps the page's options and the section.
func RunLink(server, id string, address *url.URL) string { return pages.RunLink(server, id, address) }

// Outline is what stands at the head of a run's page, as plain text.
type Outline = pages.Outline

// OutlineOf returns the outline of a run.
func OutlineOf(result *shared.Result) Outline { return pages.NewOutline(result) }

// Problem returns a page that says what went wrong.
func Problem(title, explanation string) Page {
	return Page{title, prerender(pages.Problem(title, explanation))}
}
