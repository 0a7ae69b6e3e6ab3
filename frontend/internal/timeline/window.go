package timeline

import (
	"math"
	"strconv"
	"time"

	"github.com/flopdeck/flopdeck/shared/trace"
)

// narrowest is the limit of zooming in.
const narrowest = 200

// window is the time that is shown, in nanoseconds.
type window struct{ begin, width float64 }

func (w window) end() float64 { return w.begin + w.width }

// at returns the time at some share of the width.
func (w window) at(share float64) float64 { return w.begin + share*w.width }

func (w window) share(t time.Duration) float64 { return (float64(t) - w.begin) / w.width }

// around returns the window for a stretch of time, with a margin.
func around(begin, end time.Duration) window {
	width := max(narrowest, 1.1*float64(end-begin))
	return window{float64(begin+end)/2 - width/2, width}
}

// zoomed magnifies by a factor, and keeps the time at some share of the width in its place.
func (w window) zoomed(factor, share float64) window {
	width := max(narrowest, w.width/factor)
	return window{w.at(share) - share*width, width}
}

func (w window) panned(share float64) window { return window{w.at(share), w.width} }

func (w window) within(whole window) window {
	width := min(w.width, whole.width)
	return window{max(whole.begin, min(w.begin, whole.end()-width)), width}
}

type tick struct {
	at    time.Duration
	label string
}

// ticks returns at most so many round times.
func (w window) ticks(most int) (ticks []tick) {
	least := max(1, w.width/float64(max(1, most)))
	step := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < least {
			step *= factor
		}
	}
	for n := math.Ceil(w.begin / step); n*step <= w.end(); n++ {
		ticks = append(ticks, tick{time.Duration(n * step), instant(n*step, w.end(), step)})
	}
	return ticks
}

// instant writes a time in the unit that suits another, with the digits that show a step.
func instant(at, like, step float64) string {
	size, unit, units := 1.0, 0, []string{"ns", "µs", "ms", "s"}
	for ; like >= 1000*size && unit < len(units)-1; unit++ {
		size *= 1000
	}
	digits := max(0, int(math.Ceil(math.Log10(size/max(1, step))-1e-9)))
	return strconv.FormatFloat(at/size, 'f', digits, 64) + " " + units[unit]
}

func (w window) String() string {
	return "Showing " + trace.Format(time.Duration(w.width)) + " from " + instant(w.begin, w.end(), w.width/100) + "."
}
