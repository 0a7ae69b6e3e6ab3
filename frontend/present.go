package frontend

import (
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/pages"
	"github.com/flopdeck/flopdeck/shared"
)

func routePresentPages() {
	run := strings.TrimSuffix(runPath.String(), "$")
	app.RouteWithRegexp(run+"/replay$", func() app.Composer { return pages.Replay(api.TakeEmbeddedResult()) })
	app.RouteWithRegexp(run+"/present$", func() app.Composer { return pages.Present(api.TakeEmbeddedResult(), api.PublicURL()) })
}

// Replay returns the page that plays a run's trace, which it fetches once it is live.
func Replay(result *shared.Result) Page {
	return Page{pages.RunTitle(result), prerender(pages.Replay(result))}
}

// Present returns the first of a run's slides. Its QR code starts with server.
func Present(result *shared.Result, server string) Page {
	return Page{pages.RunTitle(result), prerender(pages.Present(result, server))}
}
