// Package home is the page that starts, imports and lists runs.
package home

import (
	"errors"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/pages/list"
	"github.com/flopdeck/flopdeck/frontend/internal/tokens"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// Title is that of the page.
const Title = "flopdeck"

// Page returns the page that starts and lists runs.
func Page() app.Composer { return &home{} }

type home struct {
	app.Compo
	catalog shared.Catalog
	err     error
}

// OnNav also runs when the owner's link is pasted over an open page.
func (h *home) OnNav(ctx app.Context) {
	api.AdoptToken()
	ui.SetTitle(Title)
	ui.Fetch(ctx, api.Catalog, func(catalog shared.Catalog, err error) { h.catalog, h.err = catalog, err })
}

func (h *home) Render() app.UI {
	switch {
	case errors.Is(h.err, api.ErrNotOwner):
		return ui.Locked()
	case len(h.catalog.Suites) == 0:
		return ui.Layout(ui.Message("Measure this machine",
			app.P().Text("Start a benchmark here and watch its results fill in. The form and the list of runs appear once the page is live."),
			ui.Failure(h.err),
		))
	default:
		return ui.Layout(app.Div().Class("home").Body(
			&runForm{Catalog: h.catalog},
			list.Runs(),
			app.Div().Class("stack").Body(&importBox{}, &tokens.Panel{}),
		))
	}
}
