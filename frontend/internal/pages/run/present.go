package run

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/keys"
	"github.com/flopdeck/flopdeck/frontend/internal/report"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// Present returns a run's slides, which its owner leads and everybody else follows. Links start with server.
// If result is nil, the page fetches the run that the address names.
func Present(result *shared.Result, server string) app.Composer {
	return &runPage{result: result, server: server, instead: func(p *runPage) app.UI {
		return app.Div().Body(&deck{
			Result: p.result, Server: p.server, Leads: p.owner, Offline: p.disconnected,
			Attach: func(ctx app.Context) { p.bar = &ctx },
		})
	}}
}

// overlay is what covers the slide on this screen alone.
type overlay int

const (
	noOverlay overlay = iota
	codeOverlay
	helpOverlay
)

type deck struct {
	app.Compo
	Result         *shared.Result
	Server         string
	Leads, Offline bool
	// Attach is as in [report.Progress].
	Attach func(app.Context)

	// at is shown here, and led is the latest from the server.
	at, led shared.Slide
	heard   bool
	// alone is set while a follower goes their own way.
	alone   bool
	overlay overlay
	// me marks this screen's moves. While one is on its way, the next waits, so that they arrive in order.
	me      string
	sending bool
	err     error
	stop    func()
	// ctx outlives that of a replay, whose moves are sent too.
	ctx app.Context
}

func (d *deck) OnMount(ctx app.Context) {
	d.ctx = ctx
	d.Attach(ctx)
	d.me, d.at = strconv.FormatUint(rand.Uint64(), 36), shared.Slide{ID: liveSlide, Scene: -1}
	show := func(o overlay) func(app.Context) { return func(app.Context) { d.toggle(o) } }
	stopKeys := keys.Listen(ctx, app.Window(), keys.Actions{
		"ArrowRight": d.turn(1), "PageDown": d.turn(1), "ArrowLeft": d.turn(-1), "PageUp": d.turn(-1),
		"Home": d.turn(-allSlides), "End": d.turn(allSlides),
		"f": fullScreen, "F": fullScreen, "q": show(codeOverlay), "Q": show(codeOverlay), "?": show(helpOverlay), "Escape": show(noOverlay),
	})
	mounted, stopFollowing := context.WithCancel(ctx)
	d.stop = func() { stopKeys(); stopFollowing() }
	id := d.Result.ID
	ctx.Async(func() {
		api.FollowSlides(mounted, id, func(led shared.Slide) { ctx.Dispatch(func(app.Context) { d.receive(led) }) })
	})
}

// OnUpdate tells the followers of the first slide, if the owner's token is confirmed after the connection opens.
func (d *deck) OnUpdate(app.Context) {
	if d.Leads && d.heard && d.led.ID == "" && d.err == nil {
		d.lead()
	}
}

func (d *deck) OnDismount() {
	if d.stop != nil {
		d.stop()
	}
}

// receive also serves the owner, whose phone can so turn the projector's slides.
func (d *deck) receive(led shared.Slide) {
	switch d.led, d.heard = led, true; {
	case led.ID == "" && d.Leads: // the server has been restarted, or nobody has led yet
		d.lead()
	case led.ID != "" && led.By != d.me && (d.Leads || !d.alone):
		d.at = led
	}
}

// goTo is a move made on this screen.
func (d *deck) goTo(to shared.Slide) {
	d.at, d.overlay, d.alone = to, noOverlay, !d.Leads && d.led.ID != ""
	if d.Leads {
		d.lead()
	}
}

func (d *deck) lead() {
	if d.at.By = d.me; d.sending {
		return
	}
	d.sending = true
	id, sent := d.Result.ID, d.at
	d.ctx.Async(func() {
		err := api.Lead(id, sent)
		d.ctx.Dispatch(func(app.Context) {
			if d.sending, d.err = false, err; d.at != sent && d.at.By == d.me {
				d.lead()
			}
		})
	})
}

// allSlides is more than any run has.
const allSlides = 1 << 20

func (d *deck) turn(by int) func(app.Context) {
	return func(app.Context) {
		slides, to := d.slides(), d.at
		to.ID = slides[max(0, min(d.index(slides)+by, len(slides)-1))].ID
		d.goTo(to)
	}
}

func (d *deck) index(slides []report.Slide) int {
	return max(0, slices.IndexFunc(slides, func(s report.Slide) bool { return s.ID == d.at.ID }))
}

func (d *deck) toggle(o overlay) {
	if d.overlay == o {
		o = noOverlay
	}
	d.overlay = o
	ui.Focus(d.ctx, "#close")
}

func (d *deck) toggleFollowing(app.Context) {
	if d.alone = !d.alone; !d.alone {
		d.at = d.led
	}
}

func fullScreen(app.Context) {
	switch document := app.Window().Get("document"); {
	case document.Get("fullscreenElement").Truthy():
		document.Call("exitFullscreen")
	case document.Get("fullscreenEnabled").Truthy():
		document.Get("documentElement").Call("requestFullscreen")
	}
}

func (d *deck) Render() app.UI {
	r, slides := d.Result, d.slides()
	n := d.index(slides)
	var trouble string
	switch {
	case d.Offline:
		trouble = ui.Disconnected
	case d.err != nil:
		trouble = "The class was not told of this slide: " + d.err.Error()
	}
	return app.Main().Class("deck").Body(
		app.Header().Class("run-title").Body(
			app.H1().Text(slides[n].Title),
			app.Span().Class("badge warn").Hidden(r.Spec.Link == "").Text("! "+shared.Emulated),
			app.Span().ID("status").Role("status").Body(report.Status(r.Status, r.Verdict)),
		),
		ui.Notice("warn", trouble),
		app.Section().Class("card slide").TabIndex(0).DataSet("slide", slides[n].ID).Body(slides[n].Content()),
		d.footer(n, len(slides)),
		d.cover(),
	)
}

func deckButton(id, label string, act func(app.Context)) app.HTMLButton {
	return app.Button().ID("%s", id).Text(label).OnClick(func(ctx app.Context, e app.Event) {
		keys.Release(ctx, e)
		act(ctx)
	})
}

func (d *deck) footer(n, slides int) app.UI {
	role, following := "Following the presenter", "Stop following"
	switch {
	case d.Leads:
		role = "You lead"
	case d.led.ID == "":
		role = "Nobody is presenting yet"
	case d.alone:
		role, following = "On your own", "Follow"
	}
	return app.Footer().Class("actions").Body(
		deckButton("previous-slide", "‹", d.turn(-1)).Aria("label", "Previous slide").Disabled(n == 0),
		app.Span().ID("place").Text(fmt.Sprintf("%d / %d", n+1, slides)),
		deckButton("next-slide", "›", d.turn(1)).Aria("label", "Next slide").Disabled(n == slides-1),
		app.Span().ID("role").Role("status").Text(role),
		deckButton("follow", following, d.toggleFollowing).Hidden(d.Leads || d.led.ID == ""),
		deckButton("invite", "QR code", func(app.Context) { d.toggle(codeOverlay) }),
		deckButton("full", "Full screen", fullScreen).Class("keyboard"),
		deckButton("help", "Keys", func(app.Context) { d.toggle(helpOverlay) }).Class("keyboard"),
		app.A().Class("button").Href("/runs/%s", d.Result.ID).Text("Results"),
	)
}

func (d *deck) cover() app.UI {
	var content app.UI
	var label string
	switch d.overlay {
	case codeOverlay:
		content, label = d.invitation(), "QR code"
	case helpOverlay:
		content, label = keyHelp(), "Keys"
	default:
		return app.Div().Hidden(true)
	}
	dismiss := func(app.Context) { d.overlay = noOverlay }
	return app.Div().Class("cover").Body(app.Div().Class("card").Role("dialog").Aria("label", label).Body(content, deckButton("close", "Close", dismiss)))
}
