package lessons

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/qr"
	"github.com/flopdeck/flopdeck/frontend/internal/report"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// reloadDelay is how soon a lesson that is under way is asked for again after an error.
const reloadDelay = 2 * time.Second

// Title returns the title of a lesson's page.
func Title(l *shared.Lesson) string { return l.Title + " · flopdeck" }

// Page returns the page of a lesson, whose link starts with server. If l is nil, the page fetches what its address names.
func Page(l *shared.Lesson, server string) app.Composer {
	return &lessonPage{lesson: l, server: server}
}

type lessonPage struct {
	app.Compo
	// ctx is the page's own. That of an event dies with its control.
	ctx    app.Context
	lesson *shared.Lesson
	server string
	err    error
	// busy is set while the server is asked to start the runs.
	owner, busy, copied, disconnected, left bool
	// running is the run that is followed. Only its progress is shown.
	running  *shared.Result
	unfollow context.CancelFunc
}

// CompoID makes a move from one lesson to another mount a new page.
func (p *lessonPage) CompoID() string { return fmt.Sprintf("%p", p) }

func (p *lessonPage) OnMount(ctx app.Context) {
	if p.ctx = ctx; p.lesson != nil {
		p.show(p.lesson)
		return
	}
	app.Window().Call("scrollTo", 0, 0)
	p.load()
}

func (p *lessonPage) OnNav(ctx app.Context) { ui.AskIfOwner(ctx, &p.owner) }

func (p *lessonPage) OnDismount() {
	p.left = true
	p.stopFollowing()
}

// load fetches the lesson that the browser's address names.
func (p *lessonPage) load() {
	ctx, link := p.ctx, app.Window().URL().RequestURI()
	ctx.Async(func() {
		l, err := api.Lesson(link)
		ctx.Dispatch(func(ctx app.Context) {
			if p.busy, p.err = false, err; p.left {
				return
			}
			if err == nil {
				p.show(l)
			} else if p.running != nil {
				ctx.After(reloadDelay, func(app.Context) { p.load() })
			}
		})
	})
}

func (p *lessonPage) show(l *shared.Lesson) {
	if p.running != nil && l.Answer != nil {
		p.ctx.Defer(func(app.Context) { app.Window().GetElementByID("asked").Call("scrollIntoView") })
	}
	p.stopFollowing()
	p.lesson = l
	ui.SetTitle(Title(l))
	if i := p.underWay(); i >= 0 {
		p.follow(l.Runs[i].ID)
	}
}

// underWay returns the index of the run that the lesson waits for, or -1.
func (p *lessonPage) underWay() int {
	if p.lesson.Failure != "" {
		return -1
	}
	return slices.IndexFunc(p.lesson.Runs, func(r shared.LessonRun) bool { return r.ID != "" && !r.Status.Ended() })
}

func (p *lessonPage) follow(id string) {
	ctx := p.ctx
	following, stop := context.WithCancel(ctx)
	running := &shared.Result{Status: shared.Queued}
	p.running, p.unfollow = running, stop
	feed := api.Feed{
		Run:       id,
		Connected: func(is bool) { ctx.Dispatch(func(app.Context) { p.disconnected = !is }) },
		Receive: func(events []shared.Event) {
			ctx.Dispatch(func(app.Context) {
				for _, e := range events {
					if e.Ended == nil {
						running.Apply(e)
					} else if p.running == running {
						p.load()
					}
				}
			})
		},
	}
	ctx.Async(func() { feed.Follow(following) })
}

func (p *lessonPage) stopFollowing() {
	if p.running != nil {
		p.unfollow()
	}
	p.running, p.disconnected = nil, false
}

// moveTo puts the state in the address, so that a reload keeps it.
func (p *lessonPage) moveTo(runs []string, guess string) {
	app.Window().Get("history").Call("replaceState", nil, "", shared.LessonLink(p.lesson.Name, runs, guess))
	p.copied = false
	p.load()
}

func (p *lessonPage) start(ctx app.Context, e app.Event) {
	e.PreventDefault()
	if p.busy || !p.owner {
		return
	}
	p.busy, p.err = true, nil
	name, guess := p.lesson.Name, ui.FormText(ctx.JSSrc(), guessField)
	ctx.Async(func() {
		runs, err := api.StartLesson(name)
		p.ctx.Dispatch(func(app.Context) {
			if p.busy, p.err = err == nil, err; err == nil && !p.left {
				p.moveTo(runs, guess)
			}
		})
	})
}

func (p *lessonPage) cancel(app.Context, app.Event) {
	ctx, id := p.ctx, p.lesson.Runs[p.underWay()].ID
	ui.Send(ctx, func() error { return api.Cancel(id) }, func(err error) { p.err = err })
}

func (p *lessonPage) Render() app.UI {
	l := p.lesson
	switch {
	case l == nil && p.err != nil:
		return Problem(p.err)
	case l == nil:
		return ui.Layout(app.P().Class("empty").Text("Loading the lesson…"))
	}
	started := l.Runs[0].ID != ""
	return ui.Layout(app.Article().Class("lesson stack").Body(
		app.H1().Text(l.Title),
		prose(l.Introduction),
		app.Section().ID("asked").Class("card stack").Body(
			app.H2().ID("question").Text(l.Question),
			app.If(started, p.outcome).Else(p.form),
			ui.Failure(p.err),
		),
		app.If(l.Answer != nil, func() app.UI { return explanation(l.Answer.Explanation) }).Else(func() app.UI { return app.Div() }),
		p.runs(),
		app.If(started && l.Failure == "" && app.IsClient, p.share).Else(func() app.UI { return app.Div() }),
		app.Div().Class("actions").Body(
			app.A().Class("button").Href(shared.LessonsPath).Text("All lessons"),
			app.Button().ID("again").Hidden(!p.owner || !started || p.underWay() >= 0).Text("Ask again").
				OnClick(func(app.Context, app.Event) { p.moveTo(nil, "") }),
			app.A().ID("next").Class("button").Hidden(!p.owner || l.Next.Name == "").Href("%s", shared.LessonLink(l.Next.Name, nil, "")).Text("Next: "+l.Next.Title),
		),
	))
}

func (p *lessonPage) form() app.UI {
	return app.Form().Class("stack").OnSubmit(p.start).Body(
		controls(p.lesson),
		app.Div().Class("actions").Body(
			app.Button().ID("run").Type("submit").Class("primary").Hidden(!p.owner).Disabled(p.busy).Text("Run it"),
			app.Span().Class("about").Hidden(p.owner).Text("Only the owner of this server can start the run. Its answer then has a link that anybody can open."),
		),
	)
}

func (p *lessonPage) outcome() app.UI {
	l, current := p.lesson, p.underWay()
	var state app.UI
	switch {
	case l.Answer != nil:
		state = answer(l.Answer)
	case current < 0:
		state = app.P().ID("failure").Class("notice bad").Text("There is no answer. " + l.Failure)
	default:
		state = p.progress(current)
	}
	return app.Div().Class("stack").Body(guessed(l), app.Div().Aria("live", "polite").Body(state))
}

func (p *lessonPage) progress(current int) app.UI {
	runs, doing, connection := p.lesson.Runs, "Measuring…", ""
	if len(runs) > 1 {
		doing = fmt.Sprintf("Run %d of %d: %s", current+1, len(runs), runs[current].Label)
	}
	if p.disconnected {
		connection = ui.Disconnected
	}
	return app.Div().ID("running").Class("stack").Aria("live", "off").Body(
		app.Div().Class("progress-line").Body(
			app.Strong().Text(doing),
			app.Button().ID("cancel").Class("danger").Hidden(!p.owner).OnClick(p.cancel).Text("Cancel"),
		),
		app.If(p.running != nil, func() app.UI { return &report.Progress{Result: p.running, Attach: func(app.Context) {}} }),
		ui.Notice("warn", connection),
	)
}

// runs links to a run's own page only when that can give nothing away.
func (p *lessonPage) runs() app.UI {
	runs := p.lesson.Runs
	return app.Details().ID("runs").Class("card folded").Body(
		app.Summary().Body(app.H2().Text("What is run")),
		app.Ul().Class("stack").Body(app.Range(runs).Slice(func(i int) app.UI {
			var label app.UI = app.Strong().Text(runs[i].Label)
			if runs[i].ID != "" && p.underWay() < 0 {
				label = app.A().Href("/runs/%s", runs[i].ID).Text(runs[i].Label + ": the whole result")
			}
			return app.Li().Body(label, app.Code().Text(runs[i].Command))
		})),
	)
}

// share leaves the guess out of the link, as that was not its reader's.
func (p *lessonPage) share() app.UI {
	var ids []string
	for _, run := range p.lesson.Runs {
		ids = append(ids, run.ID)
	}
	link, label := p.server+shared.LessonLink(p.lesson.Name, ids, ""), "Copy link"
	if p.copied {
		label = "Copied"
	}
	return app.Section().ID("hand-out").Class("card").Body(
		app.Div().Class("stack").Body(
			app.H2().Text("Take it with you"),
			app.P().Class("about").Text("Whoever has this link can read this lesson with its runs, and can start nothing."),
			app.Code().Text(link),
			ui.Unreachable(link),
			app.Div().Class("actions").Body(app.Button().OnClick(func(app.Context, app.Event) { p.copied = api.CopyText(link) }).Text(label)),
		),
		&qr.Code{Link: link},
	)
}
