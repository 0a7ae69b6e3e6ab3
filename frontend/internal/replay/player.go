// Package replay shows the scenes of a run's trace, and plays them step by step.
package replay

import (
	"fmt"
	"strconv"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/keys"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/replay"
)

// stepTime is how long a step is shown at the speed of 1.
const stepTime = 2 * time.Second

var speeds = [...]float64{0.5, 1, 2, 4, 16}

const usualSpeed = 1

// Keys says where a player takes its keys from.
type Keys int

const (
	// WhenFocused suits a player among other content.
	WhenFocused Keys = iota
	// FromPage takes them wherever the focus is.
	FromPage
	// FromSlide does so too, but leaves the keys that change slides.
	FromSlide
)

// Position is a step of a scene. A negative Scene is the one that a player opens with.
type Position struct{ Scene, Step int }

// Player is the replay of a run that has ended. It needs nothing but Run, and fetches the rest.
type Player struct {
	app.Compo
	// Run is the ID.
	Run  string
	Keys Keys
	// Show, if set, moves the player whenever it changes.
	Show *Position
	// Moved, if set, is told of each move that is made here.
	Moved func(Position)

	scenes []*replay.Scene
	result *shared.Result
	loaded bool
	err    error

	at    Position
	shown *Position // the last Show that was obeyed
	speed int       // an index into speeds
	// turn numbers the spells of playing, so that the timer of an earlier one does nothing.
	turn     int
	playing  bool
	stopKeys func()
}

// CompoID makes the player of another run start afresh.
func (p *Player) CompoID() string { return p.Run }

// OnMount implements [app.Mounter].
func (p *Player) OnMount(ctx app.Context) {
	p.speed = usualSpeed
	p.listen(ctx)
	id := p.Run
	ctx.Async(func() {
		result, scenes, err := load(id)
		ctx.Dispatch(func(app.Context) {
			p.result, p.scenes, p.err, p.loaded = result, scenes, err, true
			p.place(Position{Scene: -1})
		})
	})
}

// OnDismount implements [app.Dismounter].
func (p *Player) OnDismount() {
	if p.pause(); p.stopKeys != nil {
		p.stopKeys()
	}
}

func load(id string) (*shared.Result, []*replay.Scene, error) {
	result, err := api.Result(id)
	if err != nil || result.Trace == nil {
		return result, nil, err
	}
	t, err := api.Trace(id)
	if err != nil {
		return nil, nil, err
	}
	return result, replay.Scenes(t), nil
}

func (p *Player) listen(ctx app.Context) {
	faster := func(by int) func(app.Context) {
		return func(ctx app.Context) { p.setSpeed(ctx, p.speed+by) }
	}
	actions, target := keys.Actions{" ": p.toggle, ",": p.back, ".": p.forward, "+": faster(1), "=": faster(1), "-": faster(-1)}, app.Value(app.Window())
	if p.Keys != FromSlide {
		actions["ArrowLeft"], actions["ArrowRight"] = p.back, p.forward
		actions["Home"] = func(app.Context) { p.seek(0) }
		actions["End"] = func(app.Context) { p.seek(p.lastStep()) }
	}
	if p.Keys == WhenFocused {
		target = p.JSValue()
	}
	p.stopKeys = keys.Listen(ctx, target, actions)
}

func (p *Player) lastStep() int {
	if len(p.scenes) == 0 {
		return 0
	}
	return len(p.scenes[p.at.Scene].Steps) - 1
}

// place goes to the nearest position that exists.
func (p *Player) place(to Position) {
	if p.at.Scene = to.Scene; to.Scene < 0 || to.Scene >= len(p.scenes) {
		p.at.Scene = replay.Best(p.scenes)
	}
	p.at.Step = max(0, min(to.Step, p.lastStep()))
}

func (p *Player) move(to Position) {
	if p.place(to); p.Moved != nil && len(p.scenes) > 0 {
		p.Moved(p.at)
	}
}

func (p *Player) seek(step int) {
	p.pause()
	p.move(Position{p.at.Scene, step})
}

func (p *Player) back(app.Context)    { p.seek(p.at.Step - 1) }
func (p *Player) forward(app.Context) { p.seek(p.at.Step + 1) }

func (p *Player) pause() { p.playing, p.turn = false, p.turn+1 }

func (p *Player) toggle(ctx app.Context) {
	if p.playing {
		p.pause()
		return
	}
	if p.playing = true; p.at.Step == p.lastStep() {
		p.at.Step = -1
	}
	p.advance(ctx)
}

func (p *Player) advance(ctx app.Context) {
	if p.move(Position{p.at.Scene, p.at.Step + 1}); p.at.Step == p.lastStep() {
		p.pause()
	}
	p.schedule(ctx)
}

func (p *Player) schedule(ctx app.Context) {
	if !p.playing {
		return
	}
	p.turn++
	turn := p.turn
	ctx.After(time.Duration(float64(stepTime)/speeds[p.speed]), func(ctx app.Context) {
		if p.turn == turn {
			p.advance(ctx)
		}
	})
}

func (p *Player) setSpeed(ctx app.Context, speed int) {
	p.speed = max(0, min(speed, len(speeds)-1))
	p.schedule(ctx)
}

// Render implements [app.Composer].
func (p *Player) Render() app.UI {
	root := app.Div().Class("replay").TabIndex(-1)
	switch {
	case !p.loaded:
		return root.Body(app.P().Class("empty").Text("Loading the trace…"))
	case p.err != nil:
		return root.Body(app.P().Class("notice bad").Role("alert").Text("The trace cannot be shown: " + p.err.Error()))
	case p.result.Trace == nil:
		return root.Body(advice("This run has no trace, so there is nothing to replay."))
	case len(p.scenes) == 0:
		return root.Body(warning(p.result.TraceGaps(), nil), advice("This trace holds no distributed Gemm, no HPL and no broadcast of IMB."))
	}
	if p.Show != nil && *p.Show != p.at && (p.shown == nil || *p.Show != *p.shown) {
		p.pause()
		p.place(*p.Show)
	}
	p.shown = p.Show
	scene := p.scenes[p.at.Scene]
	if p.playing {
		root = root.Class("playing")
	}
	return root.Body(p.heading(), warning(p.result.TraceGaps(), scene), stage(scene, p.at.Step), caption(scene, p.at.Step, p.result.Spec.Link != ""), p.controls())
}

func (p *Player) heading() app.UI {
	if len(p.scenes) == 1 {
		return app.H2().Text(p.scenes[0].Title)
	}
	titles := make([]string, len(p.scenes))
	for i, s := range p.scenes {
		titles[i] = s.Title
	}
	return choice("scene", "What to replay", titles, p.at.Scene, func(_ app.Context, i int) {
		p.pause()
		p.move(Position{Scene: i})
	})
}

func (p *Player) controls() app.UI {
	button := func(name, label, hint string, act func(app.Context)) app.HTMLButton {
		return app.Button().Name("%s", name).Title("%s", hint).Text(label).OnClick(func(ctx app.Context, e app.Event) {
			keys.Release(ctx, e)
			act(ctx)
		})
	}
	play := "Play"
	if p.playing {
		play = "Pause"
	}
	labels := make([]string, len(speeds))
	for i, speed := range speeds {
		labels[i] = fmt.Sprint(speed, "×")
	}
	return app.Div().Class("transport").Body(
		button("back", "‹ Back", "One step back (,)", p.back),
		button("play", play, "Play or pause (space)", p.toggle).Class("primary"),
		button("forward", "Step ›", "One step forward (.)", p.forward),
		app.Input().Type("range").Name("step").Aria("label", "Step").Min(0).Max(p.lastStep()).Value(p.at.Step).
			OnInput(func(ctx app.Context, _ app.Event) { p.seek(chosen(ctx)) }),
		app.Span().Class("about count").Text(fmt.Sprintf("Step %d of %d", p.at.Step, p.lastStep())),
		choice("speed", "Speed", labels, p.speed, p.setSpeed),
	)
}

func choice(name, label string, options []string, selected int, choose func(app.Context, int)) app.UI {
	return app.Select().Name("%s", name).Aria("label", label).
		OnChange(func(ctx app.Context, _ app.Event) { choose(ctx, chosen(ctx)) }).
		Body(app.Range(options).Slice(func(i int) app.UI {
			return app.Option().Value(i).Selected(i == selected).Text(options[i])
		}))
}

func chosen(ctx app.Context) int {
	n, _ := strconv.Atoi(ctx.JSSrc().Get("value").String()) // its controls hold only numbers
	return n
}
