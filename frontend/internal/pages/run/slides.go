package run

import (
	"slices"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/qr"
	"github.com/flopdeck/flopdeck/frontend/internal/replay"
	"github.com/flopdeck/flopdeck/frontend/internal/report"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// The slides that are not a group's.
const (
	liveSlide   = "live"
	replaySlide = "replay"
)

// mostSections is the number that the first slide lists one by one.
const mostSections = 24

func (d *deck) slides() []report.Slide {
	r := d.Result
	slides := []report.Slide{{ID: liveSlide, Title: heading(r), Content: d.live}}
	if figures := r.Headlines(); len(figures) > 1 || len(r.Caveats()) > 0 {
		slides = append(slides, report.Slide{ID: "headlines", Title: "At a glance", Content: func() app.UI {
			return &report.Headlines{Figures: figures, Caveats: r.Caveats()}
		}})
	}
	slides = append(slides, report.Slides(&r.Plan)...)
	if (r.Spec.Trace || r.Trace != nil) && marksScenes(r) {
		slides = append(slides, report.Slide{ID: replaySlide, Title: "Replay", Content: func() app.UI {
			return player(r, &replay.Player{
				Run: r.ID, Keys: replay.FromSlide, Show: &replay.Position{Scene: d.at.Scene, Step: d.at.Step},
				Moved: func(to replay.Position) { d.goTo(shared.Slide{ID: replaySlide, Scene: to.Scene, Step: to.Step}) },
			})
		}})
	}
	return slides
}

// live shows how far the run is, and to the room how to follow.
func (d *deck) live() app.UI {
	r := d.Result
	return app.Div().Class("opening").Body(
		app.Div().Class("stack").Body(
			app.P().Class("run-facts").Text(strings.Join(runFacts(r), " · ")),
			outcome(r),
			&report.Progress{Result: r, Attach: func(app.Context) {}},
			sectionList(r),
			app.If(len(r.Headlines()) <= 2, func() app.UI { return &report.Headlines{Figures: r.Headlines()} }),
		),
		d.invitation(),
	)
}

func sectionList(r *shared.Result) app.UI {
	now := max(0, slices.IndexFunc(r.Sections, func(s shared.Section) bool { return s.Name == r.Progress.Section }))
	first := max(0, min(now-mostSections/2, len(r.Sections)-mostSections))
	sections := r.Sections[first:min(len(r.Sections), first+mostSections)]
	return app.Ul().Class("badges sections").Body(app.Range(sections).Slice(func(i int) app.UI {
		s, tone, sign := &sections[i], "", "○ "
		switch {
		case s.Verdict == shared.Failed:
			tone, sign = "bad", "✕ "
		case s.Name == r.Progress.Section:
			tone, sign = "busy", "● "
		case s.Verdict == shared.Unchecked:
			tone, sign = "warn", "? "
		case s.Done():
			tone, sign = "good", "✓ "
		}
		return app.Li().Class("badge", tone).Text(sign + s.Name)
	}))
}

// invitation is built from the server's address and the run's ID alone, so no token can get into it.
// It has no code for an address that only this machine can open.
func (d *deck) invitation() app.UI {
	link := d.Server + "/runs/" + d.Result.ID + "/present"
	if ui.IsLoopback(d.Server) {
		return app.Div().Class("follow-link").Body(app.Strong().Text("Phones cannot follow yet"), ui.Unreachable(link))
	}
	return app.Div().Class("follow-link").Body(&qr.Code{Link: link}, app.Strong().Text("Follow on your phone"), app.Code().Text(link))
}

var shortcuts = [][2]string{
	{"→  Page Down", "next slide"}, {"←  Page Up", "previous slide"}, {"Home  End", "first and last slide"},
	{"Space", "play or pause the replay"}, {"Full stop  Comma", "step forward and back"}, {"+  −", "faster and slower"},
	{"F", "full screen"}, {"Q", "show the QR code"}, {"?", "show these keys"}, {"Esc", "close this"},
}

func keyHelp() app.UI {
	return app.Table().Class("shortcuts").Body(app.TBody().Body(app.Range(shortcuts).Slice(func(i int) app.UI {
		return app.Tr().Body(app.Th().Scope("row").Body(app.Kbd().Text(shortcuts[i][0])), app.Td().Text(shortcuts[i][1]))
	})))
}
