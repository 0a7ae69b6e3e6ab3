package report

import (
	"fmt"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// Progress says how far a run is, until it has ended.
type Progress struct {
	app.Compo
	Result *shared.Result
	// Attach hands the bar's context to the page, which can then render the bar alone.
	// No two functions are equal to go-app, so the bar also renders whenever the page does.
	Attach func(app.Context)
}

// OnMount implements [app.Mounter].
func (b *Progress) OnMount(ctx app.Context) { b.Attach(ctx) }

// Render implements [app.Composer].
func (b *Progress) Render() app.UI {
	r := b.Result
	if r.Status.Ended() {
		return app.Div().Hidden(true)
	}
	doing, left := b.describe()
	return app.Div().ID("progress").Class("card").Body(
		app.Div().Class("progress-line").Body(app.Strong().Text(doing), app.Span().Text(left)),
		// It always has a value, because a browser animates a bar that has none.
		app.Progress().Hidden(r.Spec.Suite == shared.Exec).Aria("label", "Progress of the run").Max(1000).Value(int(1000*r.Progress.Done)),
	)
}

func (b *Progress) describe() (doing, left string) {
	r, now := b.Result, b.Result.Progress
	step := slices.IndexFunc(r.Sections, func(s shared.Section) bool { return s.Name == now.Section })
	switch {
	case r.Status == shared.Queued && r.Awaited > 0:
		return "Waiting for an earlier run that needs the same machines or port", ""
	case r.Awaited > 0:
		return "Waiting for " + shared.Count(r.Awaited, "host") + " to join and be free", "through " + r.Route
	case r.Route != "" && r.Nodes == nil:
		return "Waiting for the ranks to join", "through " + r.Route
	case r.Status == shared.Queued:
		return "Waiting until the machine is free", ""
	case r.Spec.Suite == shared.Exec:
		return "The program is running", ""
	case len(r.Sections) == 0:
		return "Starting the ranks and sizing the problems", ""
	case step < 0 && r.Spec.Sweep == nil:
		return "Starting the first section", ""
	}
	doing = now.Section
	if len(r.Sections) > 1 {
		doing = fmt.Sprintf("%s (%d of %d)", now.Section, step+1, len(r.Sections))
	}
	if all := r.AllRounds(); r.Spec.Duration > 0 {
		if !all.Partial {
			all.Last++
		}
		doing = fmt.Sprintf("Round %d: %s", all.Last, doing)
	}
	return doing, fmt.Sprintf("%.0f%% · %s left", 100*now.Done, shared.Duration(now.SecondsLeft))
}
