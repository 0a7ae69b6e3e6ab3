package chart

// halfBar is half the share of its slot that a bar fills.
const halfBar = 0.4

// stackedBars draws one bar for each name, with the first series at the bottom.
func stackedBars(names []string, ys []series) plot {
	totals := make([]float64, len(names))
	for _, y := range ys {
		for i, v := range y.values {
			totals[i] += height(v)
		}
	}
	p := plot{x: named{slots(len(names)), names}, y: roundLinear(extent(totals))}
	tops := make([]float64, len(names))
	for n, y := range ys {
		var bars path
		for i, v := range y.values {
			slot, bottom := float64(i), tops[i]
			tops[i] += height(v)
			bars = bars.box(p.x.share(slot-halfBar), p.x.share(slot+halfBar), p.y.share(bottom), p.y.share(tops[i]))
		}
		p.marks = append(p.marks, bars.element("bars", n))
	}
	return p
}

func height(v float64) float64 {
	if !finite(v) {
		return 0
	}
	return max(v, 0)
}

func (p path) box(left, right, bottom, top float64) path {
	return append(p.to('M', left, bottom).to('L', left, top).to('L', right, top).to('L', right, bottom), 'Z')
}
