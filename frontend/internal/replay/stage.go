package replay

import (
	"fmt"
	"math"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared/replay"
)

// colours is the number of owner classes in the style sheet.
const colours = 16

// stage draws a step.
func stage(scene *replay.Scene, step int) app.UI {
	if scene.Kind == replay.Bcast {
		return app.Div().Class("stage").Body(figure(broadcast(scene, step), "Each rank says how much it has received. Bold arrows are this round's messages."))
	}
	key := "The grid of ranks, with their messages and times."
	if len(scene.Ranks) > colours {
		key += fmt.Sprintf(" Colours repeat after %d ranks.", colours)
	}
	class := "stage twofold"
	if scene.Kind == replay.Gemm {
		class += " product"
	}
	return app.Div().Class(class).Body(figure(matrices(scene, &scene.Steps[step])), figure(grid(scene, &scene.Steps[step]), key))
}

func figure(picture app.UI, key string) app.UI {
	return app.Figure().Body(picture, app.FigCaption().Class("about").Text(key))
}

func svg(tag string) app.HTMLElem { return app.Elem(tag).XMLNS("http://www.w3.org/2000/svg") }

func picture(label string, width, height float64, content ...app.UI) app.UI {
	const margin = 8
	box := fmt.Sprint(-margin, " ", -margin, " ", number(width+2*margin), " ", number(height+2*margin))
	return svg("svg").Attr("viewBox", box).Role("img").Aria("label", label).Body(content...)
}

func number(x float64) string { return strconv.FormatFloat(math.Round(100*x)/100, 'f', -1, 64) }

func owner(rank int) string { return "owner-" + strconv.Itoa(rank%colours) }

type point struct{ x, y float64 }

func (p point) plus(q point, times float64) point { return point{p.x + times*q.x, p.y + times*q.y} }
func (p point) String() string                    { return number(p.x) + " " + number(p.y) }

// towards returns the direction of q, and its distance.
func (p point) towards(q point) (point, float64) {
	distance := math.Hypot(q.x-p.x, q.y-p.y)
	return point{}.plus(q.plus(p, -1), 1/distance), distance
}

func text(at point, size float64, content string) app.HTMLElem {
	return svg("text").Attr("x", number(at.x)).Attr("y", number(at.y)).Attr("font-size", number(size)).Text(content)
}

func path(class string, outline []byte) app.HTMLElem {
	return svg("path").Class(class).Attr("d", string(outline))
}
