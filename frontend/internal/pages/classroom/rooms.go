// Package classroom holds the lecturer's pages: the list of rooms, and a room with its run for the projector.
package classroom

import (
	"errors"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/room"
)

// RoomsTitle is the title of the list of rooms.
const RoomsTitle = "Rooms · flopdeck"

// Rooms returns the page that opens and lists rooms.
func Rooms() app.Composer { return &roomsPage{} }

type roomsPage struct {
	app.Compo
	rooms []room.Board
	// usable is false until the list has come, and while a room is being opened.
	usable bool
	err    error
}

func (p *roomsPage) OnNav(ctx app.Context) {
	api.AdoptToken()
	ui.SetTitle(RoomsTitle)
	ui.Fetch(ctx, api.Rooms, func(rooms []room.Board, err error) { p.rooms, p.err, p.usable = rooms, err, true })
}

func (p *roomsPage) open(ctx app.Context, _ app.Event) {
	p.usable = false
	ui.Fetch(ctx, api.OpenRoom, func(opened room.Board, err error) {
		if p.err, p.usable = err, true; err == nil {
			ctx.Navigate(ui.RoomsPath + "/" + opened.Code)
		}
	})
}

func (p *roomsPage) Render() app.UI {
	if errors.Is(p.err, api.ErrNotOwner) {
		return ui.Locked()
	}
	return ui.Layout(ui.Head("Rooms", "Compute with the class."), app.Section().ID("rooms").Class("card stack").Body(
		app.P().Text("Students scan a room's code, and their phones and laptops become the ranks of one parallel computer. "+
			"Together they run ping-pong and a verified matrix product, and the board shows each device's part."),
		app.P().Class("about").Text("A room holds "+shared.Count(room.MostStudents, "student")+". Its code lets them join it, and nothing else."),
		app.Ul().Class("room-list").Hidden(len(p.rooms) == 0).Body(app.Range(p.rooms).Slice(func(i int) app.UI {
			r := p.rooms[i]
			return app.Li().Body(
				app.A().Href("%s/%s", ui.RoomsPath, r.Code).Text("Room of "+ui.Date(r.Opened)),
				app.Span().Class("about").Text(shared.Count(r.Present, "student")),
			)
		})),
		ui.Failure(p.err),
		app.Div().Class("actions").Body(app.Button().ID("open-room").Class("primary").Disabled(!p.usable).OnClick(p.open).Text("Open a room")),
	))
}
