package home

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// importBox takes reports that are dropped, picked or pasted.
type importBox struct {
	app.Compo
	sending, hovered bool
	outcomes         []importOutcome
}

// An importOutcome is what became of one file. Pasted text has no name.
type importOutcome struct {
	name    string
	content any
	runs    []shared.ImportedRun
	err     error
}

func (b *importBox) Render() app.UI {
	class, button := "card stack", "Import"
	if b.hovered {
		class += " dropping"
	}
	if b.sending {
		button = "Importing…"
	}
	return app.Form().ID("import").Class(class).OnSubmit(b.paste).OnDragOver(b.hover).OnDragLeave(b.leave).OnDrop(b.drop).Body(
		app.H2().Text("Import results"),
		ui.Field("Drop files here, or paste a report", "From HPCC, HPL, IMB, OSU, LLNL's bandwidth test, Elemental's Gemm or IPM, or exported by flopdeck.",
			app.Textarea().Name("report").Rows(3).Spellcheck(false)),
		app.Div().Class("actions").Body(
			app.Button().Type("submit").Disabled(b.sending).Text(button),
			app.Label().Class("button pick").Body(
				app.Span().Text("Choose files"), app.Input().Type("file").Name("reports").Multiple(true).OnChange(b.pick)),
		),
		app.Div().Class("stack").Role("status").Body(app.Range(b.outcomes).Slice(func(i int) app.UI { return b.outcomes[i].view() })),
	)
}

func (o importOutcome) view() app.UI {
	name := cmp.Or(o.name, "The pasted text")
	if o.err != nil {
		return ui.Notice("bad", name+" was not imported: "+o.err.Error())
	}
	return app.Div().Class("imported").Body(
		app.Strong().Text(name+" holds "+shared.Count(len(o.runs), "run")),
		app.Ul().Body(app.Range(o.runs).Slice(func(i int) app.UI {
			run := o.runs[i]
			return app.Li().Body(
				app.A().Href("/runs/%s", run.ID).Text(fmt.Sprintf("Run %d: %s", i+1, run.Format)),
				app.Range(run.Notes).Slice(func(i int) app.UI { return app.P().Class("about").Text(run.Notes[i]) }),
			)
		})),
	)
}

func (b *importBox) hover(_ app.Context, e app.Event) {
	e.PreventDefault() // or the browser would not let a file be dropped
	b.hovered = true
}

func (b *importBox) leave(app.Context, app.Event) { b.hovered = false }

func (b *importBox) drop(ctx app.Context, e app.Event) {
	e.PreventDefault()
	b.hovered = false
	dropped := e.Get("dataTransfer")
	if files := filesOf(dropped); files != nil {
		b.send(ctx, files)
	} else {
		b.send(ctx, []importOutcome{{content: dropped.Call("getData", "text/plain").String()}})
	}
}

func (b *importBox) pick(ctx app.Context, _ app.Event) {
	b.send(ctx, filesOf(ctx.JSSrc()))
	ctx.JSSrc().Set("value", "") // so that picking the same file again counts as a change
}

func (b *importBox) paste(ctx app.Context, e app.Event) {
	e.PreventDefault()
	if text := ui.FormText(ctx.JSSrc(), "report"); strings.TrimSpace(text) != "" {
		b.send(ctx, []importOutcome{{content: text}})
	} else {
		ctx.JSSrc().Get("elements").Get("report").Call("focus")
	}
}

func filesOf(holder app.Value) (files []importOutcome) {
	list := holder.Get("files")
	for i := range list.Length() {
		files = append(files, importOutcome{name: list.Index(i).Get("name").String(), content: list.Index(i)})
	}
	return files
}

// send imports one file after another, and goes to the run if there is only one.
func (b *importBox) send(ctx app.Context, files []importOutcome) {
	b.sending, b.outcomes = true, nil
	ctx.Async(func() {
		for i := range files {
			files[i].runs, files[i].err = api.Import(files[i].name, files[i].content)
		}
		ctx.Dispatch(func(ctx app.Context) {
			if b.sending, b.outcomes = false, files; len(files) == 1 && len(files[0].runs) == 1 {
				ctx.Navigate("/runs/" + files[0].runs[0].ID)
			}
		})
	})
}
