package chart

// mostDots is the number of points beyond which their dots would hide the line.
const mostDots = 40

func lines(x series, ys []series) plot {
	var all []float64
	for _, y := range ys {
		all = append(all, y.values...)
	}
	p := plot{x: roundLinear(extent(x.values)), y: roundLinear(extent(all))}
	for i, y := range ys {
		line, dots := p.line(x.values, y.values)
		if len(x.values) > mostDots {
			dots = nil
		}
		p.marks = append(p.marks, line.element("line", i), dots.element("dots", i))
	}
	return p
}

// line joins the points, and leaves a gap where one is missing.
func (p plot) line(xs, ys []float64) (line, dots path) {
	joined := false
	for i := range xs {
		if !finite(xs[i]) || !finite(ys[i]) {
			joined = false
			continue
		}
		x, y := p.x.share(xs[i]), p.y.share(ys[i])
		if !joined {
			line = line.to('M', x, y)
		}
		line, joined = line.to('L', x, y), true
		dots = dots.to('M', x, y).to('L', x, y) // the round caps of an empty segment
	}
	return line, dots
}
