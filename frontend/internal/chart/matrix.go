package chart

import (
	"math"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// shades is the number of shades in chart.css.
const shades = 8

// mostTitles is the number of cells that a pre-rendered matrix gives a title each.
const mostTitles = 64 * 64

// Matrix is a square map of values, shaded in proportion to the largest.
// Its cells take one path for each shade, however many there are.
type Matrix struct {
	// Title heads the matrix when it is downloaded.
	Title string
	Size  int
	// Values holds one row after another. The first is drawn at the bottom.
	Values []float64
	Unit   string
	// Row and Column title the axes, and Describe names a cell.
	Row, Column string
	Describe    func(row, column int) string
	// Blank, if set, is read out for a cell of 0.
	Blank string
	// Ringed lists the cells to point out, by their places in Values.
	Ringed []int
}

// Draw plots the matrix. Key must differ between matrices that take turns in one place.
func (m Matrix) Draw(key string) app.UI {
	axis, most := slots(m.Size), m.largest()
	return app.Div().Class("chart matrix").Body(
		app.Div().Class("chart-head").Body(app.Span().Class("axis-title").Text(m.Row), m.legend(most)),
		readable(m.Title).OnKeyDown(m.step, app.EventScope(key)).Body(svg("svg").Attr("role", "img").Aria("label", m.Title).Body(
			stretched(m.cells(most)...), yAxis(axis, true), xAxis(axis, true), m.rings(),
			svg("rect").Class("surface").Attr("width", "100%").Attr("height", "100%").
				On("pointermove", m.point, app.EventScope(key)).On("pointerdown", m.point, app.EventScope(key)),
			m.titles(),
		)),
		foot(m.Column, &download{Title: m.Title, SVG: m.picture}),
		readout(),
	)
}

func (m Matrix) largest() float64 {
	_, most := extent(m.Values)
	return most
}

func (m Matrix) outlines(most float64) (outlines [shades]path) {
	width := 1 / float64(m.Size)
	for i, v := range m.Values {
		if v > 0 && finite(v) {
			shade := max(0, int(math.Ceil(shades*(v/most)))-1)
			left, bottom := width*float64(i%m.Size), width*float64(i/m.Size)
			outlines[shade] = outlines[shade].box(left, left+width, bottom, bottom+width)
		}
	}
	return outlines
}

func (m Matrix) cells(most float64) []app.UI {
	marks := make([]app.UI, shades)
	for shade, outline := range m.outlines(most) {
		marks[shade] = shaded(outline, shade)
	}
	return marks
}

func (m Matrix) rings() app.UI {
	var rings []app.UI
	width := 1 / float64(m.Size)
	for _, i := range m.Ringed {
		x, y := width*(float64(i%m.Size)+0.5), width*(float64(i/m.Size)+0.5)
		rings = append(rings, svg("circle").Class("ring").Attr("cx", percent(x)).Attr("cy", percent(1-y)).Attr("r", percent(0.02+0.4*width)))
	}
	return svg("g").Body(rings...)
}

func shaded(outline path, shade int) app.UI {
	return svg("path").Class("cells", "shade-"+strconv.Itoa(shade)).Attr("d", string(outline))
}

func (m Matrix) legend(most float64) app.UI {
	steps := make([]app.UI, shades)
	for shade := range steps {
		steps[shade] = shaded(shadeSample(shade), shade)
	}
	return app.Ul().Class("legend").Body(app.Li().Body(app.Span().Text("0"), stretched(steps...), app.Span().Text(m.label(most))))
}

func shadeSample(shade int) path {
	return path{}.box(float64(shade)/shades, float64(shade+1)/shades, 0, 1)
}

func (m Matrix) label(value float64) string {
	if m.Unit == byteUnit {
		return byteLabel(value)
	}
	return exact(value, m.Unit)
}

func (m Matrix) reading(row, column int) string {
	if m.Blank != "" && m.Values[row*m.Size+column] == 0 {
		return m.Describe(row, column) + ": " + m.Blank
	}
	return m.Describe(row, column) + ": " + exact(m.Values[row*m.Size+column], m.Unit)
}

// titles gives a page without script its values on hover.
func (m Matrix) titles() app.UI {
	var cells []app.UI
	width := 1 / float64(m.Size)
	for i, v := range m.Values {
		if row, column := i/m.Size, i%m.Size; app.IsServer && v > 0 && len(cells) < mostTitles {
			cells = append(cells, svg("rect").Attr("x", percent(width*float64(column))).Attr("y", percent(1-width*float64(row+1))).
				Attr("width", percent(width)).Attr("height", percent(width)).Body(svg("title").Text(m.reading(row, column))))
		}
	}
	return svg("g").Class("probes").Body(cells...)
}

// point writes to the readout itself, as rendering the page for each move would be slow.
func (m Matrix) point(ctx app.Context, e app.Event) {
	ctx.PreventUpdate()
	box := ctx.JSSrc().Call("getBoundingClientRect")
	cell := func(share float64) int { return min(max(int(share*float64(m.Size)), 0), m.Size-1) }
	column := cell((e.Get("clientX").Float() - box.Get("left").Float()) / box.Get("width").Float())
	row := cell((box.Get("bottom").Float() - e.Get("clientY").Float()) / box.Get("height").Float())
	m.read(ctx, row, column)
}

// step moves from the cell that was last read to a neighbour. The first key reads the first cell.
func (m Matrix) step(ctx app.Context, e app.Event) {
	ctx.PreventUpdate()
	move, is := map[string][2]int{"ArrowUp": {1, 0}, "ArrowDown": {-1, 0}, "ArrowLeft": {0, -1}, "ArrowRight": {0, 1}}[e.Get("key").String()]
	if !is {
		return
	}
	e.PreventDefault()
	var row, column int
	if last := readoutOf(ctx); last.Get("textContent").Truthy() {
		row, column = last.Get("row").Int()+move[0], last.Get("column").Int()+move[1]
	}
	m.read(ctx, min(max(row, 0), m.Size-1), min(max(column, 0), m.Size-1))
}

func (m Matrix) read(ctx app.Context, row, column int) {
	shown := readoutOf(ctx)
	shown.Set("row", row)
	shown.Set("column", column)
	shown.Set("textContent", m.reading(row, column))
}

func readoutOf(ctx app.Context) app.Value {
	return ctx.JSSrc().Call("closest", ".matrix").Call("querySelector", ".readout")
}
