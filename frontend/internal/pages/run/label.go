package run

import (
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// labelForm lets the owner title, tag, annotate and delete a run.
type labelForm struct {
	app.Compo
	Run   string
	Label shared.Label
	// Subject is the heading of a run without a title.
	Subject string
	Ended   bool
	// Close is called when the form has done its work.
	Close      func(deleted bool)
	confirming bool
	err        error
}

func (f *labelForm) OnMount(app.Context) { f.JSValue().Call("querySelector", "input").Call("focus") }

func (f *labelForm) Render() app.UI {
	return app.Form().ID("label").Class("card stack").OnSubmit(f.save).Body(
		app.Div().Class("entries").Body(
			ui.Field("Title", "The heading of this page and of its previews.", app.Input().Type("text").Name("title").Placeholder("%s", f.Subject).Value(f.Label.Title)),
			ui.Field("Tags", "With commas between. The list of runs filters by them.", app.Input().Type("text").Name("tags").Value(strings.Join(f.Label.Tags, ", "))),
		),
		ui.Field("Note", "Whoever has the link can read it.", app.Textarea().Name("note").Rows(3).Text(f.Label.Note)),
		ui.Failure(f.err),
		app.Div().Class("actions").Hidden(f.confirming).Body(
			app.Button().Type("submit").Class("primary").Text("Save"),
			app.Button().Type("button").OnClick(func(app.Context, app.Event) { f.Close(false) }).Text("Discard"),
			app.Button().Type("button").ID("delete").Class("danger").Hidden(!f.Ended).OnClick(f.toggleQuestion).Text("Delete run…"),
		),
		app.Div().Class("actions").Hidden(!f.confirming).Body(
			app.Strong().Text("Delete this run for good? Its link will stop working."),
			app.Button().Type("button").ID("keep").OnClick(f.toggleQuestion).Text("Keep it"),
			app.Button().Type("button").ID("really").Class("danger").OnClick(f.remove).Text("Delete it"),
		),
	)
}

func (f *labelForm) toggleQuestion(ctx app.Context, _ app.Event) {
	f.confirming = !f.confirming
	next := "#delete"
	if f.confirming {
		next = "#keep"
	}
	ui.Focus(ctx, next)
}

func (f *labelForm) save(ctx app.Context, e app.Event) {
	e.PreventDefault()
	typed := func(name string) string { return strings.TrimSpace(ui.FormText(ctx.JSSrc(), name)) }
	label := shared.Label{Title: typed("title"), Note: typed("note")}
	for tag := range strings.SplitSeq(typed("tags"), ",") {
		if tag = strings.TrimSpace(tag); tag != "" {
			label.Tags = append(label.Tags, tag)
		}
	}
	f.send(ctx, false, func() error { return api.Label(f.Run, label) })
}

func (f *labelForm) remove(ctx app.Context, _ app.Event) {
	f.send(ctx, true, func() error { return api.Delete(f.Run) })
}

func (f *labelForm) send(ctx app.Context, deletes bool, request func() error) {
	ui.Send(ctx, request, func(err error) {
		if f.err = err; err == nil {
			f.Close(deletes)
		}
	})
}
