package timeline

import (
	"math"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared/trace"
)

const (
	zoomStep = 2
	panStep  = 0.25
	// reach is the pixels by which a click may miss, or a pointer move before it drags.
	reach = 4
)

// input steers a canvas by pointer, wheel and keys.
type input struct {
	*canvas
	// onSelect tells the page of a new selection.
	onSelect func()
	// pointers holds where each one that is down was last.
	pointers map[int]float64
	dragged  bool
	undo     []func()
}

func (in *input) attach() {
	in.pointers = map[int]float64{}
	in.listen(in.element, "wheel", in.wheel)
	in.listen(in.element, "pointerdown", in.press)
	in.listen(in.element, "pointermove", in.move)
	in.listen(in.element, "pointerup", in.lift)
	in.listen(in.element, "pointercancel", in.lift)
	in.listen(in.element, "click", in.click)
	in.listen(in.element, "dblclick", func(app.Value) { in.zoomToSelection() })
	in.listen(in.element, "keydown", in.key)
	remeasure := func(app.Value) { in.measure() }
	in.listen(app.Window(), "resize", remeasure)
	in.listen(app.Window().Get("document"), "fullscreenchange", remeasure)
	in.listen(app.Window().Call("matchMedia", "(prefers-color-scheme: dark)"), "change", remeasure)
	width := in.element.Get("clientWidth").Int()
	if in.measure(); in.element.Get("clientWidth").Int() != width { // its height has brought a scroll bar
		in.measure()
	}
}

func (in *input) listen(target app.Value, event string, handle func(app.Value)) {
	f := app.FuncOf(func(_ app.Value, args []app.Value) any {
		handle(args[0])
		return nil
	})
	target.Call("addEventListener", event, f, map[string]any{"passive": false})
	in.undo = append(in.undo, func() {
		target.Call("removeEventListener", event, f)
		f.Release()
	})
}

func (in *input) detach() {
	for _, undo := range in.undo {
		undo()
	}
	if !in.due { // or the browser has yet to call it
		in.frame.Release()
	}
}

func (in *input) place(e app.Value) point {
	box := in.element.Call("getBoundingClientRect")
	return point{e.Get("clientX").Float() - box.Get("left").Float(), e.Get("clientY").Float() - box.Get("top").Float()}
}

func (in *input) share(x float64) float64 { return (x - gutter) / in.width() }

// wheel lets the page scroll past until the timeline has the focus. A pinch on a touchpad comes with Ctrl.
func (in *input) wheel(e app.Value) {
	pinch := e.Get("ctrlKey").Bool()
	if !pinch && !in.element.Equal(app.Window().Get("document").Get("activeElement")) {
		return
	}
	e.Call("preventDefault")
	pixels := []float64{1, 30, 400}[e.Get("deltaMode").Int()]
	dx, dy := pixels*e.Get("deltaX").Float(), pixels*e.Get("deltaY").Float()
	switch {
	case math.Abs(dx) > math.Abs(dy):
		in.show(in.window.panned(dx / in.width()))
	case pinch:
		dy = max(-100, min(4*dy, 100))
		fallthrough
	default:
		in.show(in.window.zoomed(math.Exp2(-dy/200), max(0, in.share(in.place(e).x))))
	}
}

func (in *input) press(e app.Value) {
	if e.Get("button").Int() == 0 {
		id := e.Get("pointerId").Int()
		in.dragged, in.pointers[id] = len(in.pointers) > 0, in.place(e).x
		in.element.Call("setPointerCapture", id)
	}
}

func (in *input) move(e app.Value) {
	id := e.Get("pointerId").Int()
	from, down := in.pointers[id]
	to := in.place(e).x
	if !down || !in.dragged && math.Abs(to-from) < reach {
		return
	}
	in.dragged, in.pointers[id] = true, to
	for other, still := range in.pointers {
		if other != id {
			const closest = 20 // fingers above one another would zoom without bound
			in.show(in.window.zoomed(max(closest, math.Abs(to-still))/max(closest, math.Abs(from-still)), in.share(still)))
			return
		}
	}
	in.show(in.window.panned((from - to) / in.width()))
}

func (in *input) lift(e app.Value) { delete(in.pointers, e.Get("pointerId").Int()) }

func (in *input) click(e app.Value) {
	if in.dragged {
		in.dragged = false
		return
	}
	p := in.place(e)
	at := time.Duration(in.window.at(in.share(p.x)))
	if p.y < rowsTop {
		if s := (&trace.Rank{Sections: in.sections}).SectionAt(at); s != nil {
			in.show(around(s.Begin, s.End))
		}
	} else if m := in.arrowAt(p); m != nil {
		in.choose(selection{made: true, rank: int(m.From), at: m.Sent, message: m})
	} else if p.x >= gutter {
		rank := min(int(p.y-rowsTop)/in.shape.height, len(in.Ranks)-1)
		in.choose(selectAt(in.Trace, rank, at, time.Duration(in.window.width/in.width()*reach/2)))
	}
}

// arrowAt spares the ends of arrows, under which their calls lie.
func (in *input) arrowAt(p point) (nearest *trace.Message) {
	arrows, _ := in.arrows(in.window, in.mostArrows())
	least := float64(reach)
	for _, m := range arrows {
		tail, tip := in.arrow(m)
		dx, dy := tip.x-tail.x, tip.y-tail.y
		along := max(0.2, min(((p.x-tail.x)*dx+(p.y-tail.y)*dy)/max(1, dx*dx+dy*dy), 0.8))
		if distance := math.Hypot(tail.x+along*dx-p.x, tail.y+along*dy-p.y); distance < least {
			nearest, least = m, distance
		}
	}
	return nearest
}

// choose selects, and brings the selection into view.
func (in *input) choose(s selection) {
	in.selected = s
	w := in.window
	if share := w.share(s.at); s.made && s.message == nil && (share < 0 || share > 1) {
		w = w.panned(share - 0.5)
	}
	in.show(w)
	in.onSelect()
}

// zoom keeps the selection in its place, or else the middle.
func (in *input) zoom(factor float64) {
	share := in.window.share(in.selected.at)
	if !in.selected.made || share < 0 || share > 1 {
		share = 0.5
	}
	in.show(in.window.zoomed(factor, share))
}

func (in *input) pan(share float64) { in.show(in.window.panned(share)) }

func (in *input) zoomToSelection() {
	if in.selected.made {
		in.show(around(in.selected.extent(in.Trace)))
	}
}

func (in *input) key(e app.Value) {
	if e.Get("ctrlKey").Bool() || e.Get("metaKey").Bool() || e.Get("altKey").Bool() {
		return
	}
	from := in.selected
	if !from.made {
		from.at = time.Duration(in.window.at(0.5))
	}
	switch e.Get("key").String() {
	case "+", "=":
		in.zoom(zoomStep)
	case "-":
		in.zoom(1.0 / zoomStep)
	case "0", "Home":
		in.show(in.whole)
	case "ArrowLeft":
		in.pan(-panStep)
	case "ArrowRight":
		in.pan(panStep)
	case "ArrowUp":
		in.choose(selectAt(in.Trace, max(0, from.rank-1), from.at, 0))
	case "ArrowDown":
		if from.made {
			from.rank = min(from.rank+1, len(in.Ranks)-1)
		}
		in.choose(selectAt(in.Trace, from.rank, from.at, 0))
	case ",":
		in.choose(from.neighbour(in.Trace, -1))
	case ".":
		in.choose(from.neighbour(in.Trace, 1))
	case "Enter":
		in.zoomToSelection()
	case "Escape":
		in.choose(selection{})
		in.element.Call("blur")
	default:
		return
	}
	e.Call("preventDefault")
}
