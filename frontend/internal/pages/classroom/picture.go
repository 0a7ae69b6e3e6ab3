package classroom

import "github.com/maxence-charriere/go-app/v10/pkg/app"

// picture draws shades as the opacity of one colour, as a student's page does.
type picture struct {
	app.Compo
	Rows, Cols int
	Shades     []byte
}

func (p *picture) Render() app.UI {
	return app.Canvas().Class("picture").Role("img").Aria("label", "The product, with each rank's block in its place")
}

func (p *picture) OnMount(ctx app.Context) { ctx.Defer(p.paint) }

func (p *picture) OnUpdate(ctx app.Context) { ctx.Defer(p.paint) }

func (p *picture) paint(app.Context) {
	pixels := make([]byte, 0, 4*len(p.Shades))
	for _, shade := range p.Shades {
		pixels = append(pixels, 12, 62, 140, shade)
	}
	canvas, image := p.JSValue(), app.Window().Get("ImageData").New(p.Cols, p.Rows)
	app.CopyBytesToJS(image.Get("data"), pixels)
	canvas.Set("width", p.Cols)
	canvas.Set("height", p.Rows)
	canvas.Call("getContext", "2d").Call("putImageData", image, 0, 0)
}
