package chart

import (
	"math"
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

// mostDots is the number of points beyond which their dots would hide the line.
const mostDots = 40

func lines(d *data) plot { return linesOver(d, nil) }

// linesOver draws over a given x axis, or over one that fits if that is nil.
func linesOver(d *data, x scale) plot {
	xs, ys := d.guided()
	for _, s := range d.series {
		for _, p := range s.points {
			if p.shows() {
				xs, ys = append(xs, p.x), append(ys, p.y, p.low, p.high)
			}
		}
	}
	p := plot{x: fit(xs, d.x.Unit, d.LogX), y: fit(ys, d.y.Unit, d.LogY)}
	if even, is := p.x.(linear); is && even.step < 1 && even.high >= 1 && !slices.ContainsFunc(xs, func(x float64) bool { return x != math.Trunc(x) }) {
		p.x = linear{even.low, even.high, 1} // there is no half of a rank
	}
	if counts := d.counts(); counts != nil {
		p.x = countsOver(counts, slices.Min(xs), slices.Max(xs))
	}
	if x != nil {
		p.x = x
	} else if d.names != nil {
		p.x = namedSlots(d.names)
	}
	var bands, strokes []mark
	for _, s := range d.series {
		if d.band != "" {
			bands = append(bands, mark{p.band(s.points), "band", s.style})
		}
		line, dots := p.line(s.points)
		if d.Kind == shared.Points {
			line = nil
		}
		strokes = append(strokes, mark{line, "line", s.style}, mark{dots, "dots", s.style})
	}
	behind := p.annotate(d)
	p.marks, p.many = slices.Concat(bands, behind, strokes), len(d.series) > Hues
	return p
}

// line joins the points, and leaves a gap where one is missing.
func (p plot) line(points []point) (line, dots path) {
	for _, run := range runs(points, point.shows) {
		line = line.to('M', p.x.share(run[0].x), p.y.share(run[0].y))
		for _, at := range run {
			x, y := p.x.share(at.x), p.y.share(at.y)
			line = line.to('L', x, y)
			if len(points) <= mostDots || len(run) == 1 {
				dots = dots.dot(x, y)
			}
		}
	}
	return line, dots
}

// band goes out along the highs and back along the lows.
func (p plot) band(points []point) (band path) {
	for _, run := range runs(points, point.spreads) {
		band = band.to('M', p.x.share(run[0].x), p.y.share(run[0].low))
		for _, at := range run {
			band = band.to('L', p.x.share(at.x), p.y.share(at.high))
		}
		for _, at := range slices.Backward(run) {
			band = band.to('L', p.x.share(at.x), p.y.share(at.low))
		}
	}
	return band
}

// runs returns the unbroken stretches of the points that are wanted.
func runs(points []point, wanted func(point) bool) (runs [][]point) {
	for start := 0; start < len(points); start++ {
		end := start
		for end < len(points) && wanted(points[end]) {
			end++
		}
		if end > start {
			runs, start = append(runs, points[start:end]), end
		}
	}
	return runs
}
