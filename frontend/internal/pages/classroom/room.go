package classroom

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/qr"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/room"
)

// RoomTitle is the title of the lecturer's page of a room.
const RoomTitle = "Room · flopdeck"

const roomRefresh = 300 * time.Millisecond

// Room returns the lecturer's page of the room that the address names. All its state is the server's.
func Room() app.Composer { return &roomPage{} }

type roomPage struct {
	app.Compo
	room  api.Room
	board *room.Board
	// unread says why the board is not fresh, and refused why the last action failed.
	unread, refused error
	poll            ui.Poll
}

// CompoID makes a move from one room to another mount a new page.
func (p *roomPage) CompoID() string { return fmt.Sprintf("%p", p) }

func (p *roomPage) OnNav(app.Context) {
	api.AdoptToken()
	ui.SetTitle(RoomTitle)
}

func (p *roomPage) OnMount(ctx app.Context) {
	p.room = api.Room(path.Base(app.Window().URL().Path))
	p.poll.Start(ctx, roomRefresh, func() {
		board, err := p.room.Board()
		if err != nil {
			board = p.board
		}
		if ui.ErrorText(err) != ui.ErrorText(p.unread) || !reflect.DeepEqual(board, p.board) {
			ctx.Dispatch(func(app.Context) { p.board, p.unread = board, err })
		}
	})
}

func (p *roomPage) OnDismount() { p.poll.Stop() }

func (p *roomPage) act(ctx app.Context, action func() error, then func(app.Context)) {
	ui.Send(ctx, action, func(err error) {
		if p.refused = err; err == nil {
			then(ctx)
		}
	})
}

func toTop(app.Context) { app.Window().Call("scrollTo", 0, 0) }

func (p *roomPage) close(ctx app.Context, _ app.Event) {
	if p.board.Present == 0 || app.Window().Call("confirm", "Close the room and send everybody out? Its runs are kept.").Bool() {
		p.act(ctx, p.room.Close, func(ctx app.Context) { ctx.Navigate(ui.RoomsPath) })
	}
}

// remove finds the student in the element, as go-app keeps a handler while the list moves under it.
func (p *roomPage) remove(ctx app.Context, _ app.Event) {
	student, _ := strconv.Atoi(ctx.JSSrc().Get("dataset").Get("student").String())
	p.act(ctx, func() error { return p.room.Remove(student) }, func(app.Context) {})
}

func (p *roomPage) Render() app.UI {
	switch {
	case errors.Is(p.unread, api.ErrNotOwner):
		return ui.Locked()
	case p.board == nil:
		return ui.Layout(ui.Message("Room",
			app.P().Hidden(p.unread != nil).Text("The room appears once the page is live."),
			ui.Failure(p.unread),
			app.P().Body(app.A().Href(ui.RoomsPath).Text("Go to the list of rooms")),
		))
	}
	var problem string
	if p.board.Problem != "" {
		problem = "Students cannot compute: " + p.board.Problem
	}
	return ui.Layout(
		app.Section().ID("room").Class("card stack").Body(
			app.Div().Class("card-head").Body(app.H1().Text(p.heading()), p.controls()),
			ui.Failure(errors.Join(p.unread, p.refused)),
			ui.Notice("bad", problem),
			runBoard(p.board.Run),
		),
		app.Div().Class("room-columns").Body(p.invitation(), p.roster()),
	)
}

func (p *roomPage) heading() string {
	if run := p.board.Run; run != nil {
		return fmt.Sprintf("Run %d: %s in a grid of %d × %d", run.Number, shared.Count(len(run.Devices), "device"), run.Product.P, run.Product.Q)
	}
	return "Join the room"
}

func (p *roomPage) controls() app.UI {
	run, verb, stored := p.board.Run, "Run", ""
	if run != nil {
		verb, stored = "Run again", run.ID
	}
	running := run != nil && run.Status == shared.Running
	ready := len(slices.DeleteFunc(slices.Clone(p.board.Students), func(s room.Student) bool { return !s.Ready }))
	return app.Div().Class("actions").Body(
		app.Button().ID("start-room").Class("primary").Disabled(running || ready == 0).
			OnClick(func(ctx app.Context, _ app.Event) { p.act(ctx, p.room.Start, toTop) }).Text(verb+" with "+shared.Count(ready, "device")),
		app.Button().ID("stop-room").Hidden(!running).OnClick(func(ctx app.Context, _ app.Event) { p.act(ctx, p.room.Stop, toTop) }).Text("Stop"),
		app.A().ID("room-result").Class("button").Hidden(stored == "").Href("/runs/%s", stored).Text("Result"),
		app.Button().ID("close-room").Class("danger").OnClick(p.close).Text("Close room"),
	)
}

func (p *roomPage) invitation() app.UI {
	server, code := path.Split(p.board.Link)
	return app.Section().Class("card invitation").Body(
		ui.Unreachable(p.board.Link).ID("unreachable"),
		&qr.Code{Link: p.board.Link},
		app.Code().ID("room-link").Body(app.Text(server), app.Span().Text(code)),
		app.P().Class("about").Text("Students must be on the same network as this server."),
	)
}

func (p *roomPage) roster() app.UI {
	students, about := p.board.Students, "Students appear here once they have agreed to compute. The room holds "+strconv.Itoa(room.MostStudents)+"."
	switch {
	case p.board.Compiling:
		about = "The students' program is compiled once, which takes some seconds and waits for any run on this machine. They can join meanwhile."
	case p.board.Run != nil:
		about = "Whoever joins now is in the next run."
	}
	return app.Section().ID("roster").Class("card stack").Body(
		app.Div().Body(app.H2().Text(shared.Count(len(students), "student")+" in the room"), app.P().Class("about").Text(about)),
		app.Ul().Class("roster").Body(app.Range(students).Slice(func(i int) app.UI {
			s, item := students[i], app.Li()
			if !s.Ready {
				item = item.Class("loading")
			}
			return item.Body(
				app.Bdi().Text(s.Name),
				app.Span().Hidden(s.Ready).Text("(loading)"),
				app.Button().DataSet("student", s.ID).Aria("label", "Remove "+s.Name).Title("Remove").OnClick(p.remove).Text("×"),
			)
		})),
	)
}
