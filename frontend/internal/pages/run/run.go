// Package run holds the pages of one run: its results, its replay and its slides, which follow the same live events.
package run

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/check"
	"github.com/flopdeck/flopdeck/frontend/internal/profile"
	"github.com/flopdeck/flopdeck/frontend/internal/report"
	"github.com/flopdeck/flopdeck/frontend/internal/sensors"
	"github.com/flopdeck/flopdeck/frontend/internal/timeline"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/frontend/internal/view"
	"github.com/flopdeck/flopdeck/frontend/internal/whatif"
	"github.com/flopdeck/flopdeck/shared"
)

// profileDelay lets the ranks' profiles, which arrive one by one, be summed up together.
const profileDelay = 3 * time.Second

const deletedTitle = "This run was deleted"

// Page returns the page of a run, as an address on a server asks for it.
// If result is nil, the page fetches the run that the address names.
func Page(result *shared.Result, server string, address *url.URL) app.Composer {
	return &runPage{result: result, server: server, address: address, options: view.Read(address)}
}

// File returns the page of a run for a file, which has no server behind it.
func File(result *shared.Result) app.UI {
	return &runPage{result: result, options: view.Options{File: true}}
}

type runPage struct {
	app.Compo
	ctx    app.Context
	result *shared.Result
	// server is the address that links start with, and address that of the page.
	server       string
	address      *url.URL
	options      view.Options
	copyAnswer   string
	labelling    bool
	deleted      bool
	err          error
	owner        bool
	cancelling   bool
	disconnected bool
	// bar is the context of the progress bar, once that is mounted.
	bar  *app.Context
	stop context.CancelFunc
	// revision rises when the profiles are to be read again, and revisionDue is set while that waits.
	revision    int
	revisionDue bool
	// instead, if set, renders another view of the live run.
	instead func(*runPage) app.UI
}

// CompoID makes a move from one run to another mount a new page.
func (p *runPage) CompoID() string { return fmt.Sprintf("%p", p) }

func (p *runPage) OnMount(ctx app.Context) {
	var mounted context.Context
	p.ctx = ctx
	mounted, p.stop = context.WithCancel(ctx)
	if p.result != nil {
		p.follow(mounted, ctx)
		return
	}
	app.Window().Call("scrollTo", 0, 0)
	id := strings.Split(app.Window().URL().Path, "/")[2]
	ctx.Async(func() {
		result, err := api.Result(id)
		ctx.Dispatch(func(ctx app.Context) {
			if p.result, p.err = result, err; result != nil {
				p.follow(mounted, ctx)
			}
		})
	})
}

func (p *runPage) OnNav(ctx app.Context) { ui.AskIfOwner(ctx, &p.owner) }

func (p *runPage) OnDismount() {
	if p.stop != nil {
		p.stop()
	}
}

func (p *runPage) follow(mounted context.Context, ctx app.Context) {
	ui.SetTitle(Title(p.result))
	ctx.Defer(func(app.Context) { view.Reveal() })
	feed := api.Feed{
		Run: p.result.ID, After: p.result.Seq,
		Receive:   func(events []shared.Event) { p.receive(ctx, events) },
		Connected: func(is bool) { p.connected(ctx, is) },
	}
	ctx.Async(func() { feed.Follow(mounted) })
}

// connected asks why a connection has ended, as deleting a run ends those of its viewers.
func (p *runPage) connected(ctx app.Context, is bool) {
	ctx.Dispatch(func(app.Context) { p.disconnected = !is })
	if is {
		return
	}
	id := p.result.ID
	ctx.Async(func() {
		if api.Gone(id) {
			ctx.Dispatch(func(app.Context) { p.forget() })
		}
	})
}

func (p *runPage) forget() {
	p.deleted = true
	p.stop()
	ui.SetTitle(deletedTitle)
}

// receive renders nothing but the progress bar for mere progress, which comes every second
// while the benchmark needs the cores. Profiles are shown after a delay.
func (p *runPage) receive(ctx app.Context, events []shared.Event) {
	apply := func() {
		for _, e := range events {
			p.result.Apply(e)
			switch {
			case e.Ended != nil:
				p.revision++
			case e.Profile != nil:
				p.reviseSoon(ctx)
			case e.Labelled != nil || e.Entered != nil:
				ui.SetTitle(Title(p.result))
			}
		}
	}
	if p.bar == nil || slices.ContainsFunc(events, func(e shared.Event) bool { return e.Progress == nil && e.Profile == nil }) {
		ctx.Dispatch(func(app.Context) { apply() })
		return
	}
	p.bar.Dispatch(func(app.Context) {
		apply()
		ctx.PreventUpdate() // takes back the mark that Dispatch put on the bar's ancestors
	})
}

func (p *runPage) reviseSoon(ctx app.Context) {
	if !p.revisionDue {
		p.revisionDue = true
		ctx.After(profileDelay, func(app.Context) { p.revision, p.revisionDue = p.revision+1, false })
	}
}

func (p *runPage) cancel(ctx app.Context, _ app.Event) {
	p.cancelling, p.err = true, nil
	id := p.result.ID
	ctx.Async(func() {
		if err := api.Cancel(id); err != nil {
			ctx.Dispatch(func(app.Context) { p.cancelling, p.err = false, err })
		}
	})
}

func (p *runPage) Render() app.UI {
	r := p.result
	switch {
	case p.deleted:
		return ui.Problem(deletedTitle, "Its owner has deleted it, so this link no longer leads anywhere.")
	case r == nil && p.err != nil:
		return ui.Problem("This run cannot be shown", ui.ErrorText(p.err))
	case r == nil:
		return ui.Layout(app.P().Class("empty").Text("Loading the run…"))
	case p.instead != nil:
		return p.instead(p)
	}
	if app.IsClient { // the controls have put what was chosen there
		p.address = app.Window().URL()
		p.options = view.Read(p.address)
	}
	var connection string
	if p.disconnected {
		connection = ui.Disconnected
	}
	var profiles app.UI
	links := slices.Concat(whatif.Links(r), timeline.Links(r, p.options))
	if len(r.Profiles) > 0 {
		links, profiles = append(links, profile.Link), &profile.View{Result: r, Revision: p.revision, Options: p.options}
	}
	links = append(append(links, sensors.Links(r)...), systemLink)
	frame, outline := ui.Layout, NewOutline(r)
	if p.options.File {
		frame = fileLayout
	}
	return frame(
		p.header(outline),
		p.annotation(),
		ui.Notice("warn offline", connection),
		ui.Failure(p.err),
		outcome(r),
		notes(&r.Plan),
		&report.Progress{Result: r, Attach: func(bar app.Context) { p.bar = &bar }},
		inPlace(check.Card(r)),
		programCard(r),
		&report.Headlines{Figures: append(r.Headlines(), r.PerWatt...), Caveats: r.Caveats(), Context: outline.Context},
		report.Judgement(r.Judgement),
		report.Rounds(r, p.options),
		report.Index(&r.Plan, links...),
		report.Groups(&r.Plan, p.options),
		inPlace(whatif.Card(r, p.options)),
		inPlace(timeline.Card(r, p.options)),
		inPlace(profiles),
		inPlace(sensors.Card(r)),
		hostsCard(r),
		newSystemCard(r, p.owner),
	)
}

// inPlace holds the place of a card that may come later, which would otherwise make all behind it start afresh.
func inPlace(card app.UI) app.UI {
	if card == nil {
		return app.Div().Hidden(true)
	}
	return card
}

// annotation is the owner's note, or the form that changes it.
func (p *runPage) annotation() app.UI {
	r := p.result
	if !p.labelling {
		return app.P().ID("note").Class("card").Text(r.Label.Note)
	}
	return &labelForm{Run: r.ID, Label: r.Label, Subject: subject(r), Ended: r.Status.Ended(), Close: func(deleted bool) {
		if p.labelling = false; deleted {
			p.forget()
		}
		ui.Focus(p.ctx, "#relabel")
	}}
}

func fileLayout(content ...app.UI) app.UI {
	colophon := app.P().Class("about").Text("Exported by flopdeck. This file holds the whole result, which \"flopdeck import\" reads.")
	return app.Main().Body(append(content, colophon)...)
}
