package timeline

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared/trace"
)

// Lengths are in the page's pixels.
const (
	gutter      = 52 // for the ranks' numbers
	axisHeight  = 22
	bandHeight  = 22 // of the sections
	rowsTop     = axisHeight + bandHeight
	tallestRow  = 56
	textHeight  = 14
	letterWidth = 7
	// rowsHeight is what the rows share. On a full screen they leave the controls around them theirs.
	rowsHeight, controlsHeight = 576, 330
	// pixelsPerArrow limits the arrows to what can be told apart.
	pixelsPerArrow = 3
)

// canvas draws a trace. It leaves go-app out, so that a frame renders no page.
type canvas struct {
	*index
	element, context, readout app.Value
	// sheet is a canvas off the page, through which image gets scaled to the screen's pixels.
	sheet, image app.Value
	picture      picture
	columns      []column
	shape        rowShape
	ratio        float64
	// The style sheet's values.
	inkValues               [inks]string
	text, muted, line, font string

	window   window
	selected selection
	frame    app.Func
	due      bool
}

func newCanvas(x *index, element, readout app.Value) *canvas {
	c := &canvas{index: x, element: element, context: element.Call("getContext", "2d"), readout: readout, window: x.whole}
	c.sheet = app.Window().Get("document").Call("createElement", "canvas")
	c.frame = app.FuncOf(func(app.Value, []app.Value) any {
		c.due = false
		c.draw()
		return nil
	})
	return c
}

func (c *canvas) show(w window) {
	c.window = w.within(c.whole)
	if !c.due {
		c.due = true
		app.Window().Call("requestAnimationFrame", c.frame)
	}
}

// measure takes the size and the colours from the page.
func (c *canvas) measure() {
	style := app.Window().Call("getComputedStyle", c.element)
	variable := func(name string) string { return strings.TrimSpace(style.Call("getPropertyValue", name).String()) }
	c.text, c.muted, c.line, c.font = variable("--text"), variable("--muted"), variable("--line"), "12px "+style.Get("fontFamily").String()
	for i := paper + 1; i < inks; i++ {
		c.inkValues[i] = variable(fmt.Sprint("--ink-", i))
		rgb, _ := strconv.ParseUint(strings.TrimPrefix(c.inkValues[i], "#"), 16, 32) // the style sheet has six digits each
		c.picture.colours[i] = uint32(0xff<<24 | rgb&0xff<<16 | rgb&0xff00 | rgb>>16)
	}
	room, tallest := rowsHeight, tallestRow
	if app.Window().Get("document").Get("fullscreenElement").Truthy() {
		room, tallest = app.Window().Get("innerHeight").Int()-controlsHeight, 2*tallestRow
	}
	c.shape, c.ratio = newRowShape(max(1, min(tallest, room/len(c.Ranks)))), app.Window().Get("devicePixelRatio").Float()
	width, height := max(1, c.element.Get("clientWidth").Int()-gutter), c.shape.height*len(c.Ranks)
	c.picture.resize(width, height)
	c.columns, c.image = make([]column, width), app.Window().Get("ImageData").New(width, height)
	c.sheet.Set("width", width)
	c.sheet.Set("height", height)
	c.element.Set("width", math.Round(c.ratio*float64(gutter+width)))
	c.element.Set("height", math.Round(c.ratio*float64(rowsTop+height)))
	c.element.Get("style").Set("height", fmt.Sprint(rowsTop+height, "px"))
	c.draw()
}

func (c *canvas) width() float64 { return float64(c.picture.width) }

func (c *canvas) x(t time.Duration) float64 { return gutter + c.width()*c.window.share(t) }

// clampedX keeps a time that is far outside just beyond the edge.
func (c *canvas) clampedX(t time.Duration) float64 {
	return max(gutter-4, min(c.x(t), gutter+c.width()+4))
}

func (c *canvas) top(rank int) float64 { return float64(rowsTop + rank*c.shape.height) }

// anchor is the height at which a rank's arrows start and end.
func (c *canvas) anchor(rank int32) float64 {
	return c.top(int(rank)) + float64(c.shape.floor) - float64(c.shape.callHeight)/2
}

type label struct {
	text, colour string
	x, y         float64
}

func (c *canvas) draw() {
	g := c.context
	g.Call("setTransform", c.ratio, 0, 0, c.ratio, 0, 0)
	g.Call("clearRect", 0, 0, gutter+c.width(), c.top(len(c.Ranks)))
	g.Set("font", c.font)
	g.Set("textBaseline", "middle")
	c.write(c.rankLabels())
	g.Call("save")
	g.Call("beginPath")
	g.Call("rect", gutter, 0, c.width(), c.top(len(c.Ranks)))
	g.Call("clip")
	labels := append(c.drawRows(), c.drawHead()...)
	arrows, tooMany := c.arrows(c.window, c.mostArrows())
	c.drawArrows(arrows, 1, 0.7)
	c.write(labels)
	c.drawSelection()
	g.Call("restore")
	text := c.window.String()
	if tooMany {
		text += " Zoom in to see the messages as arrows."
	} else if len(arrows) > 0 {
		text += fmt.Sprintf(" Arrows: %d.", len(arrows))
	}
	c.readout.Set("textContent", text)
}

func (c *canvas) mostArrows() int { return c.picture.width / pixelsPerArrow }

func (c *canvas) write(labels []label) {
	var colour string
	for _, l := range labels {
		if l.colour != colour {
			colour = l.colour
			c.context.Set("fillStyle", colour)
		}
		c.context.Call("fillText", l.text, l.x, l.y)
	}
}

func (c *canvas) rankLabels() (labels []label) {
	every, prefix := 1, "rank "
	for every*c.shape.height < textHeight {
		every *= 2
	}
	if len(c.Ranks) > 100 {
		prefix = ""
	}
	for rank := 0; rank < len(c.Ranks); rank += every {
		labels = append(labels, label{prefix + strconv.Itoa(rank), c.muted, 0, c.top(rank) + float64(c.shape.floor)/2})
	}
	return labels
}

func (c *canvas) drawRows() (labels []label) {
	for rank := range c.Ranks {
		c.sample(rank, c.window, c.columns)
		c.picture.paintRow(rank, c.shape, c.columns)
		labels = c.appendLabels(labels, rank)
	}
	app.CopyBytesToJS(c.image.Get("data"), c.picture.bytes())
	c.sheet.Call("getContext", "2d").Call("putImageData", c.image, 0, 0)
	c.context.Set("imageSmoothingEnabled", false)
	c.context.Call("drawImage", c.sheet, gutter, rowsTop)
	return labels
}

// appendLabels names the phases and the calls of the row that was sampled last, where there is room.
func (c *canvas) appendLabels(labels []label, rank int) []label {
	r, above := &c.Ranks[rank], c.shape.floor-c.shape.callHeight
	name := func(number func(*column) int32, text func(int32) string, colour string, y float64) {
		for begin, end := 0, 1; end <= len(c.columns); end++ {
			if n := number(&c.columns[begin]); end == len(c.columns) || number(&c.columns[end]) != n {
				if n >= 0 && end-begin > letterWidth*(len(text(n))+1) {
					labels = append(labels, label{text(n), colour, float64(gutter + begin + 4), y})
				}
				begin = end
			}
		}
	}
	if above >= textHeight {
		name(func(col *column) int32 { return col.phase }, func(n int32) string { return c.Text(r.Phases[n].Name) }, c.text, c.top(rank)+float64(above)/2+1)
	}
	if c.shape.callHeight >= textHeight {
		name(func(col *column) int32 { return col.call }, func(n int32) string { return strings.TrimPrefix(c.Text(r.Calls[n].Name), "MPI_") }, "#000", c.anchor(int32(rank)))
	}
	return labels
}

// drawHead draws the axis and the sections.
func (c *canvas) drawHead() (labels []label) {
	const pixelsPerTick = 110
	c.context.Set("fillStyle", c.line)
	var drawn float64
	for _, s := range c.sections {
		left, right := max(gutter, c.clampedX(s.Begin)), min(gutter+c.width(), c.clampedX(s.End))
		if left < right && right >= drawn+1 {
			drawn = right
			c.context.Call("fillRect", left, axisHeight, max(1, right-left-1), bandHeight-3)
			if text := c.Text(s.Name); right-left > float64(letterWidth*(len(text)+1)) {
				labels = append(labels, label{text, c.text, left + 4, axisHeight + bandHeight/2 - 1})
			}
		}
	}
	c.context.Set("fillStyle", c.muted)
	for _, t := range c.window.ticks(c.picture.width / pixelsPerTick) {
		x := math.Floor(c.x(t.at))
		if c.context.Call("fillRect", x, 4, 1, axisHeight-6); x+float64(letterWidth*len(t.label)) < gutter+c.width() {
			labels = append(labels, label{t.label, c.muted, x + 4, axisHeight / 2})
		}
	}
	return labels
}

type point struct{ x, y float64 }

// arrow returns the ends of a message, cut to a little beyond the edges.
func (c *canvas) arrow(m *trace.Message) (tail, tip point) {
	from, to := point{c.x(m.Sent), c.anchor(m.From)}, point{c.x(m.Received), c.anchor(m.To)}
	cut := func(p point) point {
		if x := max(0, min(p.x, 2*gutter+c.width())); x != p.x && from.x != to.x {
			return point{x, from.y + (to.y-from.y)*(x-from.x)/(to.x-from.x)}
		}
		return p
	}
	return cut(from), cut(to)
}

// drawArrows hands the browser one path for the shafts and one for the heads, as each call out of wasm is slow.
func (c *canvas) drawArrows(messages []*trace.Message, thickness, opacity float64) {
	var shafts, heads []byte
	step := func(path []byte, command byte, p point) []byte {
		path = strconv.AppendInt(append(path, command), int64(10*p.x), 10)
		return append(strconv.AppendInt(append(path, "e-1 "...), int64(10*p.y), 10), "e-1"...)
	}
	size := thickness + min(6, float64(c.shape.height)/2)
	for _, m := range messages {
		tail, tip := c.arrow(m)
		scale := size / max(1, math.Hypot(tip.x-tail.x, tip.y-tail.y))
		dx, dy := scale*(tip.x-tail.x), scale*(tip.y-tail.y)
		shafts = step(step(shafts, 'M', tail), 'L', tip)
		heads = step(step(step(heads, 'M', tip), 'L', point{tip.x - dx - 0.4*dy, tip.y - dy + 0.4*dx}), 'L', point{tip.x - dx + 0.4*dy, tip.y - dy - 0.4*dx})
	}
	g, path := c.context, app.Window().Get("Path2D")
	g.Set("globalAlpha", opacity)
	g.Set("lineWidth", thickness)
	g.Set("strokeStyle", c.text)
	g.Set("fillStyle", c.text)
	g.Call("stroke", path.New(string(shafts)))
	g.Call("fill", path.New(string(heads)))
	g.Set("globalAlpha", 1)
}

func (c *canvas) drawSelection() {
	s := c.selected
	if s.message != nil {
		c.drawArrows([]*trace.Message{s.message}, 3, 1)
	} else if s.made {
		begin, end := s.extent(c.Trace)
		top, height := c.top(s.rank), float64(c.shape.floor)
		if s.call != nil {
			top, height = top+height-float64(c.shape.callHeight), float64(c.shape.callHeight)
		}
		c.context.Set("lineWidth", 2)
		c.context.Set("strokeStyle", c.text)
		c.context.Call("strokeRect", c.clampedX(begin)-1, top, c.clampedX(end)-c.clampedX(begin)+2, height)
	}
}
