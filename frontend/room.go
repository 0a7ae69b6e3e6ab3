package frontend

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/pages"
)

func routeRoomPages() {
	app.Route(pages.RoomsPath, pages.Rooms)
	app.RouteWithRegexp("^"+pages.RoomsPath+"/[^/]+$", pages.Room)
}

// Rooms returns the page that opens and lists rooms. It holds nothing of the owner's until it is live.
func Rooms() Page { return Page{Title: pages.RoomsTitle, HTML: prerender(pages.Rooms())} }

// Room returns the lecturer's page of a room. It holds nothing of the owner's until it is live.
func Room() Page { return Page{Title: pages.RoomTitle, HTML: prerender(pages.Room())} }
