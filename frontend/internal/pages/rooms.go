package pages

import (
	"errors"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/room"
)

const (
	// RoomsPath is the address of the page that opens and lists rooms.
	RoomsPath = "/rooms"
	// RoomsTitle is its title.
	RoomsTitle = "Rooms · flopdeck"
)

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
	setTitle(RoomsTitle)
	ctx.Async(func() {
		rooms, err := api.Rooms()
		ctx.Dispatch(func(app.Context) { p.rooms, p.err, p.usable = rooms, err, true })
	})
}

func (p *roomsPage) open(ctx app.Context, _ app.Event) {
	p.usable = false
	ctx.Async(func() {
		opened, err := api.OpenRoom()
		ctx.Dispatch(func(ctx app.Context) {
			if p.err, p.usable = err, true; err == nil {
				ctx.Navigate(RoomsPath + "/" + opened.Code)
			}
		})
	})
}

func (p *roomsPage) Render() app.UI {
	if errors.Is(p.err, api.ErrNotOwner) {
		return locked()
	}
	return layout(app.Section().ID("rooms").Class("card message").Body(
		app.H1().Text("Compute with the class"),
		app.P().Text("Students scan a room's code, and their phones and laptops become the ranks of one parallel computer. "+
			"Together they run ping-pong and a verified matrix product, and the board shows each device's part."),
		app.P().Class("about").Text("A room holds "+shared.Count(room.MostStudents, "student")+". Its code lets them join it, and nothing else."),
		app.Ul().Class("room-list").Hidden(len(p.rooms) == 0).Body(app.Range(p.rooms).Slice(func(i int) app.UI {
			r := p.rooms[i]
			return app.Li().Body(
				app.A().Href("%s/%s", RoomsPath, r.Code).Text("Room of "+date(r.Opened)),
				app.Span().Class("about").Text(shared.Count(r.Present, "student")),
			)
		})),
		notice("bad", errorText(p.err)),
		app.Div().Class("actions").Body(app.Button().ID("open-room").Class("primary").Disabled(!p.usable).OnClick(p.open).Text("Open a room")),
	))
}
