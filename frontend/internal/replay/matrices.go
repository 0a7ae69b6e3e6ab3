package replay

import (
	"fmt"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared/replay"
)

const (
	// side is the length of the longest dimension, in the picture's units.
	side                 = 400.0
	labelSize, labelRoom = 30.0, 280.0
	// Blocks are drawn as they are up to mostBlocks a side, and single entries up to mostEntries.
	mostBlocks, mostEntries = 160, 32
	// mostNumbered is how many blocks a side may have that carry their owners' numbers.
	mostNumbered = 21
)

// frame is where a matrix is drawn.
type frame struct {
	replay.Matrix
	Corner        point
	Width, Height float64
}

func (f frame) outline(into []byte, row, col, rows, cols int) []byte {
	x, y := f.Width/float64(f.Cols), f.Height/float64(f.Rows)
	corner, width := f.Corner.plus(point{x * float64(col), y * float64(row)}, 1), number(x*float64(cols))
	return fmt.Appendf(into, "M%sh%sv%sh-%[2]sz", corner, width, number(y*float64(rows)))
}

// frames puts A, B and C side by side. A thin matrix is drawn thicker than it is.
func frames(scene *replay.Scene, longest int) (all []frame) {
	length := func(n int) float64 { return side * max(float64(n)/float64(longest), 0.15) }
	const gap, head = 36, 1.5 * labelSize
	if len(scene.Matrices) == 1 {
		return []frame{{scene.Matrices[0], point{0, head}, 2 * side, 2 * side}}
	}
	a, c := scene.Matrices[0], scene.Matrices[2]
	m, n, k := length(c.Rows), length(c.Cols), length(a.Cols)
	var x float64
	for i, size := range []point{{k, m}, {n, k}, {n, m}} {
		all = append(all, frame{scene.Matrices[i], point{x, head + (max(m, k)-size.y)/2}, size.x, size.y})
		x += max(size.x, labelRoom) + gap
	}
	return all
}

// matrices returns their picture in a step, and its key.
func matrices(scene *replay.Scene, step *replay.Step) (app.UI, string) {
	longest, block := 0, scene.Matrices[0].Block
	for _, m := range scene.Matrices {
		longest = max(longest, m.Rows, m.Cols)
	}
	tile, key := block, "Each block has its holder's colour."
	switch {
	case block == 1 && longest <= mostEntries:
		key = "Each entry has its holder's colour."
	case block == 1:
		tile, key = (longest+mostEntries-1)/mostEntries, "Colours are ranks. They alternate with every entry, so the pattern is drawn enlarged."
	case longest/block >= mostBlocks:
		tile, key = longest/mostEntries, "Colours are ranks. The blocks are too many to draw, so the pattern is enlarged."
	}
	var parts []app.UI
	var size point
	for i, f := range frames(scene, longest) {
		owners := &owners{Scene: scene, Matrix: i, Frame: f, Tile: tile, Numbered: tile == block && longest/tile < mostNumbered}
		if i < len(step.Shifts) {
			owners.Shifts = step.Shifts[i]
		}
		label := point{f.Corner.x, f.Corner.y - labelSize/2}
		parts = append(parts, owners, highlights(f, i, step), text(label, labelSize, fmt.Sprintf("%s  %d × %d", f.Name, f.Rows, f.Cols)).Class("name"))
		size = point{max(size.x, f.Corner.x+max(f.Width, labelRoom)), max(size.y, f.Corner.y+f.Height)}
	}
	return picture("The matrices, coloured by owner", size.x, size.y, parts...), key
}

// highlights fades what the step leaves alone, and more so what is done with.
func highlights(f frame, matrix int, step *replay.Step) app.UI {
	outlines := func(regions []replay.Region) (all []byte) {
		for _, r := range regions {
			if r.Matrix == matrix && r.Rows > 0 && r.Cols > 0 {
				all = f.outline(all, r.Row, r.Col, r.Rows, r.Cols)
			}
		}
		return all
	}
	var veil []byte
	active := outlines(step.Active)
	if len(step.Active) > 0 {
		veil = append(f.outline(nil, 0, 0, f.Rows, f.Cols), active...)
	}
	return svg("g").Body(path("veil", veil), path("veil", outlines(step.Done)), path("active", active))
}

// owners colours a matrix. It is a component so that most steps leave its many tiles alone.
type owners struct {
	app.Compo
	Scene                *replay.Scene
	Frame                frame
	Matrix, Tile, Shifts int
	Numbered             bool
}

func (o *owners) Render() app.UI {
	f := o.Frame
	outlines, numbers := make([][]byte, len(o.Scene.Ranks)), []app.UI{}
	unit := point{f.Width / float64(f.Cols), f.Height / float64(f.Rows)}
	for row := 0; row < f.Rows; row += o.Tile {
		for col := 0; col < f.Cols; col += o.Tile {
			place, rows, cols := o.Scene.Holder(o.Matrix, o.Shifts, row/o.Tile, col/o.Tile), min(o.Tile, f.Rows-row), min(o.Tile, f.Cols-col)
			outlines[place] = f.outline(outlines[place], row, col, rows, cols)
			if o.Numbered && 3*min(rows, cols) > 2*o.Tile {
				middle := f.Corner.plus(point{unit.x * float64(2*col+cols), unit.y * float64(2*row+rows)}, 0.5)
				size := min(0.55*float64(o.Tile)*min(unit.x, unit.y), 1.5*labelSize)
				numbers = append(numbers, text(middle, size, strconv.Itoa(o.Scene.Ranks[place])).Class("on-owner"))
			}
		}
	}
	return svg("g").Body(
		svg("g").Class("tiles").Body(app.Range(outlines).Slice(func(place int) app.UI { return path(owner(o.Scene.Ranks[place]), outlines[place]) })),
		svg("g").Body(numbers...),
	)
}
