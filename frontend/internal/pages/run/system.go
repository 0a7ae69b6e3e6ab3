package run

import (
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/report"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/frontend/internal/view"
	"github.com/flopdeck/flopdeck/shared"
)

var systemLink = report.Link{ID: "system", Title: "System"}

// systemCard shows System Information, and lets the owner edit it.
type systemCard struct {
	app.Compo
	Run   string
	Owner bool
	// Sparse is set if most facts are unknown, as for an imported text or a room.
	Sparse bool
	Facts  []shared.Fact
	// Detected holds the facts as they would be without the owner's entries.
	Detected []shared.Fact
	Entered  map[string]string
	ctx      app.Context
	editing  bool
	err      error
}

func newSystemCard(r *shared.Result, owner bool) *systemCard {
	unedited := *r
	unedited.System.Entered = nil
	return &systemCard{Run: r.ID, Owner: owner, Sparse: r.FromText() || r.Route == shared.RoomRoute, Facts: r.Facts(), Detected: unedited.Facts(), Entered: r.System.Entered}
}

func (c *systemCard) OnMount(ctx app.Context) { c.ctx = ctx }

func (c *systemCard) Render() app.UI {
	return app.Section().ID(systemLink.ID).Class("card").Body(
		app.Div().Class("card-head").Body(
			app.Div().Body(
				app.H2().Body(view.Jump(systemLink.ID).Text("System Information")),
				app.P().Class("about").Text("What the figures were measured on. Any row on this page opens to say what it means."),
			),
			app.If(c.Owner, func() app.UI { return app.Button().ID("edit").Disabled(c.editing).OnClick(c.edit).Text("Edit") }),
		),
		app.If(c.editing, c.form).Else(c.rows),
	)
}

// rows has one for each fact that is known, and a line that names the others.
func (c *systemCard) rows() app.UI {
	var known []shared.Fact
	var unknown []string
	for _, f := range c.Facts {
		if f.Value != "" {
			known = append(known, f)
		} else if !c.Sparse {
			unknown = append(unknown, f.Label)
		}
	}
	if known == nil {
		return app.P().Text("The imported text says nothing about its system.")
	}
	return app.Div().Class("stack").Body(
		report.Facts(known),
		app.P().Class("about").Hidden(unknown == nil).Text("Not known: "+strings.Join(unknown, ", ")+"."),
	)
}

func (c *systemCard) form() app.UI {
	var fields []app.UI
	for _, f := range c.Detected {
		if !f.Editable {
			continue
		}
		label := f.Label
		if f.Unit != "" {
			label += " (" + f.Unit + ")"
		}
		fields = append(fields, ui.Field(label, f.About,
			app.Input().Type("text").Name("%s", f.Key).Placeholder("%s", strings.TrimSuffix(f.Value, " "+f.Unit)).Value(c.Entered[f.Key])))
	}
	return app.Form().Class("stack").OnSubmit(c.save).Body(
		app.Div().Class("entries").Body(fields...),
		ui.Failure(c.err),
		app.Div().Class("actions").Body(
			app.Button().Type("submit").Class("primary").Text("Save"),
			app.Button().Type("button").OnClick(func(app.Context, app.Event) { c.close() }).Text("Discard"),
			app.Span().Class("about").Text("An empty field keeps what was detected."),
		),
	)
}

func (c *systemCard) edit(app.Context, app.Event) {
	c.editing = true
	ui.Focus(c.ctx, "#system input")
}

func (c *systemCard) close() {
	c.editing, c.err = false, nil
	ui.Focus(c.ctx, "#edit")
}

func (c *systemCard) save(ctx app.Context, e app.Event) {
	e.PreventDefault()
	entries := map[string]string{}
	for _, f := range c.Facts {
		entry := strings.TrimSpace(ui.FormText(ctx.JSSrc(), f.Key))
		if entry == "" {
			continue
		}
		if c.err = f.Check(entry); c.err != nil {
			return
		}
		entries[f.Key] = entry
	}
	ui.Send(ctx, func() error { return api.Enter(c.Run, entries) }, func(err error) {
		if c.err = err; err == nil {
			c.close()
		}
	})
}
