package chart

import "github.com/maxence-charriere/go-app/v10/pkg/app"

// halfBar is half the share of its slot that a bar fills.
const halfBar = 0.4

// stackedBars draws one bar for each case, with the first series at the bottom.
func stackedBars(d *data) plot {
	totals := make([]float64, len(d.names))
	for _, s := range d.series {
		for _, at := range s.points {
			totals[int(at.x)] += height(at.y)
		}
	}
	p := plot{x: namedSlots(d.names), y: fit(totals, d.y.Unit, false), many: len(d.names) > mostDots}
	tops := make([]float64, len(d.names))
	for _, s := range d.series {
		var bars path
		for _, at := range s.points {
			bottom := tops[int(at.x)]
			top := bottom + height(at.y)
			bars = bars.box(p.x.share(at.x-halfBar), p.x.share(at.x+halfBar), p.y.share(bottom), p.y.share(top))
			tops[int(at.x)] = top
		}
		p.marks = append(p.marks, mark{bars, "bars", s.style})
	}
	return p
}

// Meter draws one level bar that fills a share of its width, in the colour of a chart's nth series.
func Meter(share float64, n int) app.UI {
	return app.Span().Class("meter").Body(stretched(path{}.box(0, min(height(share), 1), 0, 1).element("bars", nthStyle(n))))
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
