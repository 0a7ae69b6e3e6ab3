package run

import (
	"net/url"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/frontend/internal/view"
)

// copyAnswerTime is how long the copy button says how it went.
const copyAnswerTime = 3 * time.Second

// Link returns the link to a section of a run's page, with the options that an address holds and nothing else of it.
func Link(server, id string, address *url.URL) string {
	return server + "/runs/" + id + view.Read(address).Address(view.Section(address.Fragment))
}

func (p *runPage) link() string { return Link(p.server, p.result.ID, p.address) }

// copyButton is left out where no script could serve it.
func (p *runPage) copyButton() app.UI {
	if app.IsServer {
		return nil
	}
	label := "Copy link"
	if p.copyAnswer != "" {
		label = p.copyAnswer
	}
	return app.Button().ID("copy").Class("primary").Aria("live", "polite").OnClick(p.copyLink).Text(label)
}

func (p *runPage) copyLink(ctx app.Context, _ app.Event) {
	p.copyAnswer = "Not copied"
	copied := api.CopyText(p.link())
	if copied {
		p.copyAnswer = "Copied"
	}
	if !copied || ui.IsLoopback(p.server) { // the menu has the link to select, and the warning
		app.Window().GetElementByID("share").Set("open", true)
	}
	ctx.After(copyAnswerTime, func(app.Context) { p.copyAnswer = "" })
}

func (p *runPage) shareMenu() app.UI {
	code := "/runs/" + p.result.ID + "/qr.png" + p.options.With("section", view.Section(p.address.Fragment)).Address("")
	return view.Menu("Share",
		app.Img().Src("%s", code).Alt("QR code of the link").Attr("loading", "lazy"),
		app.Code().Text(p.link()),
		ui.Unreachable(p.server),
		app.P().Class("about").Text("Whoever has this link can read this run, and nothing else. The web page under Download needs no server."),
	).ID("share")
}
