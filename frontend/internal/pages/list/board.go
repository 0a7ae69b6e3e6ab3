package list

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
)

// BoardTitle is the title of the board.
const BoardTitle = "Board · flopdeck"

// Board returns the page that lists and ranks the uploaded runs.
func Board() app.Composer { return &board{} }

type board struct {
	app.Compo
	// link is the board's own, with its token. It is empty until the page is live.
	link string
}

func (b *board) OnNav(app.Context) {
	api.AdoptToken()
	ui.SetTitle(BoardTitle)
	b.link = addressOf(nil)
}

func (b *board) Render() app.UI {
	if b.link == "" {
		return ui.Layout(ui.Message("Board",
			app.P().Text("The runs that were uploaded to this server appear once the page is live."),
		))
	}
	return ui.LayoutFrom(b.link, &runList{Board: true})
}
