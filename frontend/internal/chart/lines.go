package chart

func lines(x series, ys []series) plot {
	var all []float64
	for _, y := range ys {
		all = append(all, y.values...)
	}
	p := plot{x: roundLinear(extent(x.values)), y: roundLinear(extent(all))}
	for i, y := range ys {
		p.marks = append(p.marks, p.line(x.values, y.values).element("line", i))
	}
	return p
}

// line joins the points, and leaves a gap where one is missing.
func (p plot) line(xs, ys []float64) (line path) {
	joined := false
	for i := range xs {
		if !finite(xs[i]) || !finite(ys[i]) {
			joined = false
			continue
		}
		x, y := p.x.share(xs[i]), p.y.share(ys[i])
		if !joined {
			line = line.to('M', x, y) // the empty segment that follows shows a lone point as a dot
		}
		line, joined = line.to('L', x, y), true
	}
	return line
}
