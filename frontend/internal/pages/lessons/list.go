// Package lessons holds the list of lessons and the page of one: its text, its question and its answer.
package lessons

import (
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// ListTitle is the title of the list of lessons.
const ListTitle = "Lessons · flopdeck"

// List returns the page that lists the lessons. It shows list, if there is one, until it has fetched its own.
func List(list *shared.Lessons) app.Composer { return &lessonsPage{list: list} }

type lessonsPage struct {
	app.Compo
	list *shared.Lessons
	err  error
}

func (p *lessonsPage) OnNav(ctx app.Context) {
	api.AdoptToken()
	ui.SetTitle(ListTitle)
	ui.Fetch(ctx, api.Lessons, func(list *shared.Lessons, err error) { p.list, p.err = list, err })
}

func (p *lessonsPage) Render() app.UI {
	var list shared.Lessons
	if p.list != nil {
		list = *p.list
	}
	return ui.Layout(app.Div().Class("stack").Body(
		ui.Head("Lessons", "Make a guess, and let a real run on this machine settle it."),
		ui.Failure(p.err),
		app.Div().ID("faults").Class("stack").Body(app.Range(list.Faults).Slice(func(i int) app.UI { return ui.Notice("warn", "Not loaded: "+list.Faults[i]) })),
		app.Ul().ID("lessons").Body(app.Range(list.Lessons).Slice(func(i int) app.UI {
			l := list.Lessons[i]
			return app.Li().Body(app.A().Class("card").Href("%s", shared.LessonLink(l.Name, nil, "")).Body(
				app.Span().Class("place").Text(strconv.Itoa(i+1)),
				app.H2().Text(l.Title),
				app.P().Class("about").Text(l.About),
			))
		})),
	))
}

// Problem returns a page that says why a lesson cannot be shown.
func Problem(err error) app.UI {
	return ui.Layout(ui.Message("This lesson cannot be shown",
		ui.Notice("warn", ui.ErrorText(err)),
		app.P().Text("If the fault is in the lesson's file, mend that and reload this page."),
		app.P().Body(app.A().Href(shared.LessonsPath).Text("Go to the list of lessons")),
	))
}
