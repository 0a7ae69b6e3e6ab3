// Package qr draws QR codes.
package qr

import (
	"fmt"

	"github.com/maxence-charriere/go-app/v10/pkg/app"
	goqr "github.com/piglig/go-qr"
)

// quietZone is the light border that a reader needs, in modules.
const quietZone = 4

// Code draws a link as a square that is as wide as its parent. It is dark on light in every theme.
type Code struct {
	app.Compo
	Link string
}

// Render encodes the link, which go-app asks for only when that changes.
func (c *Code) Render() app.UI {
	code, err := goqr.EncodeText(c.Link, goqr.Medium)
	if err != nil {
		return app.P().Class("notice warn").Text("This link is too long for a QR code.")
	}
	side := code.Size() + 2*quietZone
	return svg("svg").Class("qr").Attr("viewBox", fmt.Sprint("0 0 ", side, " ", side)).Attr("shape-rendering", "crispEdges").
		Role("img").Aria("label", "QR code of "+c.Link).
		Body(
			svg("rect").Attr("width", side).Attr("height", side).Attr("fill", "#fff"),
			svg("path").Attr("d", outline(code)).Attr("fill", "#000"),
		)
}

func svg(tag string) app.HTMLElem { return app.Elem(tag).XMLNS("http://www.w3.org/2000/svg") }

// outline has a rectangle for each run of dark modules in a row.
func outline(code *goqr.QrCode) string {
	var path []byte
	for y := range code.Size() {
		for x := 0; x < code.Size(); x++ {
			first := x
			for x < code.Size() && code.Module(x, y) {
				x++
			}
			if run := x - first; run > 0 {
				path = fmt.Appendf(path, "M%d %dh%dv1h-%dz", first+quietZone, y+quietZone, run, run)
			}
		}
	}
	return string(path)
}
