package frontend

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/pages"
)

func routeListPages() {
	app.Route(api.BoardPath, pages.Board)
	app.Route(pages.HistoryPath, pages.History)
	app.Route(pages.AgentsPath, pages.Agents)
}

// Board returns the page that lists the uploaded runs. It holds none until it is live, as its token never reaches the server with the page's address.
func Board() Page { return Page{Title: pages.BoardTitle, HTML: prerender(pages.Board())} }

// History returns the page that follows a machine over time. It holds nothing of the owner's until it is live.
func History() Page { return Page{Title: pages.HistoryTitle, HTML: prerender(pages.History())} }

// Agents returns the page that lists the agents. It holds nothing of the owner's until it is live.
func Agents() Page { return Page{Title: pages.AgentsTitle, HTML: prerender(pages.Agents())} }
