package replay

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/replay"
	"github.com/flopdeck/flopdeck/shared/trace"
)

// radius is that of a rank's disc, and pitch the least distance between two, in the picture's units.
const radius, pitch = 42.0, 150.0

// disc draws a rank, with a note under its number.
func disc(at point, class string, rank int, note string) app.UI {
	middle := at
	if note != "" {
		middle.y -= 10
	}
	return svg("g").Class("rank", class).Body(
		svg("circle").Attr("cx", number(at.x)).Attr("cy", number(at.y)).Attr("r", radius),
		text(middle, 32, strconv.Itoa(rank)).Class("on-owner"),
		text(at.plus(point{0, 16}, 1), 13.5, note).Class("on-owner"),
	)
}

// arrows draws transfers between discs. An arrow bends to the left if it has a twin that comes back, or a disc in its way.
func arrows(class string, transfers []replay.Transfer, at []point) app.UI {
	const head = 15.0
	var shafts, heads []byte
	exists := map[[2]int]bool{}
	for _, t := range transfers {
		exists[[2]int{t.From, t.To}] = true
	}
	for _, t := range transfers {
		from, to := at[t.From], at[t.To]
		along, distance := from.towards(to)
		var bend float64
		switch {
		case obstructed(from, to, at):
			bend = 2*radius + 0.12*distance
		case exists[[2]int{t.To, t.From}]:
			bend = 0.6 * radius
		}
		via := from.plus(along, distance/2).plus(point{along.y, -along.x}, bend)
		out, _ := from.towards(via)
		back, _ := to.towards(via)
		tip := to.plus(back, radius+3)
		neck, across := tip.plus(back, head), point{back.y, -back.x}
		shafts = fmt.Appendf(shafts, "M%sQ%s %s", from.plus(out, radius+3), via, neck)
		heads = fmt.Appendf(heads, "M%sL%sL%sz", tip, neck.plus(across, head/2), neck.plus(across, -head/2))
	}
	return svg("g").Class("arrows", class).Body(path("shafts", shafts), path("heads", heads))
}

func obstructed(from, to point, discs []point) bool {
	along, distance := from.towards(to)
	return slices.ContainsFunc(discs, func(d point) bool {
		d = d.plus(from, -1)
		ahead := d.x*along.x + d.y*along.y
		return ahead > radius && ahead < distance-radius && math.Abs(d.x*along.y-d.y*along.x) < radius
	})
}

// grid draws the ranks of a matrix algorithm in a step.
func grid(scene *replay.Scene, step *replay.Step) app.UI {
	// The margins hold the arrows that bend, and keep a small grid from being drawn huge.
	size := point{max(2, float64(scene.Q)+0.4) * pitch, max(2, float64(scene.P)+0.4) * pitch}
	at, involved := make([]point, len(scene.Ranks)), map[int]bool{}
	for _, t := range step.Transfers {
		involved[t.From], involved[t.To] = true, true
	}
	var discs []app.UI
	for place, rank := range scene.Ranks {
		fromMiddle := point{float64(2*(place/scene.P) - scene.Q + 1), float64(2*(place%scene.P) - scene.P + 1)}
		at[place] = point{}.plus(size, 0.5).plus(fromMiddle, pitch/2)
		class, note := owner(rank), ""
		switch spent, works := step.Spent[place]; {
		case works && step.Computes:
			class, note = class+" working", trace.Format(spent)
		case !works && !involved[place] && step.Spent != nil:
			class += " apart"
		}
		discs = append(discs, disc(at[place], class, rank, note))
	}
	return picture("The process grid", size.x, size.y, svg("g").Body(discs...), arrows("flying", step.Transfers, at))
}

// broadcast draws the messages of a round, over those of the earlier ones.
func broadcast(scene *replay.Scene, step int) app.UI {
	at, size := arrange(scene)
	received, now := make([]int64, len(at)), scene.Steps[step].Transfers
	reached, used := map[int]bool{}, map[[2]int]bool{}
	var earlier []replay.Transfer
	for _, s := range slices.Backward(scene.Steps[:step+1]) {
		for _, t := range s.Transfers {
			if ends := [2]int{t.From, t.To}; !used[ends] {
				used[ends], earlier = true, append(earlier, t)
			}
			received[t.To] += t.Bytes
			reached[t.To] = true
		}
	}
	var discs []app.UI
	for place, rank := range scene.Ranks {
		class, note := "waiting", ""
		switch {
		case place == scene.Root:
			class, note = "owner-1", "root"
		case reached[place]:
			class, note = "owner-0", shared.Bytes(int(received[place]))
		}
		discs = append(discs, disc(at[place], class, rank, note))
	}
	return picture("The ranks of the broadcast", size.x, size.y, arrows("landed", earlier[len(now):], at), svg("g").Body(discs...), arrows("flying", now, at))
}

// arrange lays a broadcast out as a tree if its messages form one that branches, and else as a ring.
func arrange(scene *replay.Scene) (at []point, size point) {
	children, isTree := treeOf(scene)
	at = make([]point, len(scene.Ranks))
	if !isTree || !slices.ContainsFunc(children, func(c []int) bool { return len(c) > 1 }) {
		return ring(at, scene.Root)
	}
	depthPitch := max(0.85*pitch, 0.15*pitch*float64(len(children[scene.Root])))
	var hang func(place int, depth float64)
	hang = func(place int, depth float64) {
		left := size.x
		for _, child := range children[place] {
			hang(child, depth+1)
		}
		if len(children[place]) == 0 {
			size.x += 1.2 * pitch
		}
		at[place] = point{(left + size.x) / 2, radius + depth*depthPitch}
		size.y = max(size.y, at[place].y+radius)
	}
	hang(scene.Root, 0)
	return at, size
}

// treeOf returns whom each place sends to, and whether all but the root have exactly one sender.
func treeOf(scene *replay.Scene) (children [][]int, isTree bool) {
	children = make([][]int, len(scene.Ranks))
	parents := map[int]int{scene.Root: -1}
	for _, step := range scene.Steps {
		for _, t := range step.Transfers {
			_, rooted := parents[t.From]
			switch parent, known := parents[t.To]; {
			case !rooted || known && parent != t.From:
				return nil, false
			case !known:
				parents[t.To], children[t.From] = t.From, append(children[t.From], t.To)
			}
		}
	}
	return children, len(parents) == len(children)
}

// ring is wider than high, as screens are. The root is on the left.
func ring(at []point, root int) ([]point, point) {
	const wide = 1.6
	half := max(0.8*pitch, 0.85*pitch*float64(len(at))/(2*math.Pi))
	middle := point{wide*half + radius, half + radius}
	for place := range at {
		sin, cos := math.Sincos(2 * math.Pi * float64(place-root) / float64(len(at)))
		at[place] = middle.plus(point{wide * cos, sin}, -half)
	}
	return at, middle.plus(middle, 1)
}
