package timeline

import (
	"sort"
	"time"
	"unsafe"

	"github.com/flopdeck/flopdeck/shared/trace"
)

// column is what one pixel's width of a rank's row holds.
type column struct {
	// call is the one around the middle of the time in calls, and phase the one at the middle of the column. Either may be -1.
	call, phase int32
	// share is that of the time in calls.
	share         float32
	ground, front ink
	marked        bool
}

// sample fills the columns of a rank for a window.
func (x *index) sample(rank int, w window, columns []column) {
	r, sums := &x.Ranks[rank], x.inCalls[rank]
	step, whole := w.width/float64(len(columns)), float64(known(r))
	calls, phase, mark := r.Calls, 0, 0
	// Only the calls before number next have begun at the left edge, and they have taken so much time by then.
	next, taken := callTime(calls, sums, 0, w.begin)
	for i := range columns {
		left, c := w.begin+float64(i)*step, column{call: -1, phase: -1, ground: computeInk}
		right, middle := left+step, left+step/2
		after, total := callTime(calls, sums, next, right)
		if total > taken || after > next {
			found := max(0, next-1)
			if found < after-1 {
				half := time.Duration((taken + total) / 2)
				found += sort.Search(after-1-found, func(j int) bool { return sums[found+j+1] > half })
			}
			c.call, c.share, c.front = int32(found), float32((total-taken)/step), x.callInk(&calls[found])
		}
		next, taken = after, total
		if phase < len(r.Phases) && float64(r.Phases[phase].End) < middle {
			phase += sort.Search(len(r.Phases)-phase, func(j int) bool { return float64(r.Phases[phase+j].End) >= middle })
		}
		if mark < len(r.Marks) && float64(r.Marks[mark].At) < left {
			mark += sort.Search(len(r.Marks)-mark, func(j int) bool { return float64(r.Marks[mark+j].At) >= left })
		}
		switch c.marked = mark < len(r.Marks) && float64(r.Marks[mark].At) < right; {
		case phase < len(r.Phases) && float64(r.Phases[phase].Begin) <= middle:
			c.phase, c.ground = int32(phase), x.phaseInks[r.Phases[phase].Name]
		case middle > float64(r.End) && r.End > 0:
			c.ground = paper
		case middle > whole:
			c.ground = unknownInk
		}
		columns[i] = c
	}
}

// callTime returns how many calls have begun before some time, at least from, and how long they have taken by then.
func callTime(calls []trace.Call, sums []time.Duration, from int, at float64) (begun int, taken float64) {
	stride := 1
	for begun = from; begun+stride <= len(calls) && float64(calls[begun+stride-1].Begin) < at; stride *= 2 {
		begun += stride
	}
	for stride /= 2; stride > 0; stride /= 2 {
		if begun+stride <= len(calls) && float64(calls[begun+stride-1].Begin) < at {
			begun += stride
		}
	}
	if begun == 0 {
		return 0, 0
	}
	if left := float64(calls[begun-1].End) - at; left > 0 {
		return begun, float64(sums[begun]) - left
	}
	return begun, float64(sums[begun])
}

// rowShape divides the height of a row. Its phase fills it but for a gap, and its calls stand on the floor.
type rowShape struct{ height, floor, callHeight int }

func newRowShape(height int) rowShape {
	floor := height - min(2, height/5)
	return rowShape{height, floor, max(1, floor*5/8, min(floor-1, 6))}
}

// picture holds the rows as the pixels of an ImageData.
type picture struct {
	width   int
	pixels  []uint32
	colours [inks]uint32
	// ground and front are the colours of a row's columns, and top is where the one gives way to the other.
	ground, front []uint32
	top           []int32
}

func (p *picture) resize(width, height int) {
	p.width, p.pixels = width, make([]uint32, width*height)
	p.ground, p.front, p.top = make([]uint32, width), make([]uint32, width), make([]int32, width)
}

// bytes relies on wasm being little-endian.
func (p *picture) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(p.pixels))), 4*len(p.pixels))
}

// paintRow draws calls as bars whose height is their share of the column. The briefest call still shows.
func (p *picture) paintRow(rank int, shape rowShape, columns []column) {
	row, highest := p.pixels[rank*shape.height*p.width:], shape.floor
	ground, front, top := p.ground[:len(columns)], p.front[:len(columns)], p.top[:len(columns)]
	for i := range columns {
		c, height := &columns[i], 0
		if c.call >= 0 {
			height = max(min(1, shape.callHeight-1), int(c.share*float32(shape.callHeight)+0.5))
		}
		ground[i], front[i], top[i] = p.colours[c.ground], p.colours[c.front], int32(shape.floor-height)
		highest = min(highest, shape.floor-height)
	}
	for y := range shape.floor {
		line := row[y*p.width:][:len(columns)]
		if copy(line, ground); y < highest {
			continue
		}
		for i, from := range top {
			if int32(y) >= from {
				line[i] = front[i]
			}
		}
	}
	for i := range columns {
		if columns[i].marked {
			for y := range max(1, shape.floor/6) {
				row[y*p.width+i] = p.colours[markInk]
			}
		}
	}
}
