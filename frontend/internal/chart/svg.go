package chart

import (
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// side is the width and height of the square that marks are drawn in. See [stretched].
const side = 1000

func svg(tag string) app.HTMLElem { return app.Elem(tag).XMLNS("http://www.w3.org/2000/svg") }

// stretched makes the square of marks fill the plot.
func stretched(marks ...app.UI) app.UI {
	return svg("svg").Attr("viewBox", "0 0 1000 1000").Attr("preserveAspectRatio", "none").Body(marks...)
}

// label places text at shares of the plot's width and height, from the bottom left.
func label(x, y float64, text string) app.HTMLElem {
	return svg("text").Attr("x", percent(x)).Attr("y", percent(1-y)).Text(text)
}

func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 2, 64) + "%" }

// path is the outline of a whole series, so that a new case changes one attribute and adds no element.
type path []byte

// to appends a command with a point, given as shares from the bottom left.
func (p path) to(command byte, x, y float64) path {
	p = strconv.AppendFloat(append(p, command), side*x, 'f', 1, 64)
	return strconv.AppendFloat(append(p, ' '), side*(1-y), 'f', 1, 64)
}

// dot appends an empty segment, whose round caps make a dot.
func (p path) dot(x, y float64) path { return p.to('M', x, y).to('L', x, y) }

func (p path) element(class string, s style) app.UI {
	return svg("path").Class(class, s.class()).Attr("d", string(p))
}
