package chart

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// note is what a table says of one point.
type note struct {
	name   string
	ringed bool
}

func (d *data) noteOn(t *shared.Table, c shared.Case, p point, named bool) (n note) {
	if named && len(t.Cases) <= mostDots {
		n.name = t.Value(c, d.Names).String()
	}
	if why := t.Value(c, d.Ringed); !why.IsZero() && p.shows() {
		n.ringed, d.ringed = true, why.String()
	}
	return n
}

// tag is a text within the plot, at shares of its width and height and some pixels further down.
type tag struct {
	x, y, down float64
	text       string
}

// anchor keeps a text near an edge within the plot.
func (t tag) anchor() string {
	const edge = 0.08
	switch {
	case t.x < edge:
		return "start"
	case t.x > 1-edge:
		return "end"
	}
	return "middle"
}

// along returns the points of a guide that the axes can show.
func (d *data) along(g shared.Guide) (points []point) {
	for _, at := range g.Points {
		if p := (point{x: at[0], y: at[1]}); p.shows() && (p.x > 0 || !d.LogX) && (p.y > 0 || !d.LogY) && d.names == nil {
			points = append(points, p)
		}
	}
	return points
}

// guided returns the values that the axes must cover for the guides.
func (d *data) guided() (xs, ys []float64) {
	for _, g := range d.Guides {
		for _, p := range d.along(g) {
			xs, ys = append(xs, p.x), append(ys, p.y)
		}
	}
	return xs, ys
}

// annotate returns the marks that lie behind the series. It adds their tags to the plot and their keys to the legend.
func (p *plot) annotate(d *data) (marks []mark) {
	if len(d.series) == 0 {
		return nil
	}
	for _, m := range d.Markers {
		if x := p.x.share(m.X); x >= 0 && x <= 1 {
			marks = append(marks, mark{path{}.to('M', x, 0).to('L', x, 1), "rule", style{hue: Hues - 1}})
			p.tags = append(p.tags, tag{x, 1, -3, m.Label})
		}
	}
	dashed := 0
	for n, g := range d.Guides {
		s := style{hue: (len(d.series) + n) % Hues}
		if g.Dashed {
			s.dash, dashed = 1+dashed%(dashes-1), dashed+1
		}
		if line, _ := p.line(d.along(g)); line != nil {
			marks = append(marks, mark{line, "line", s})
			d.keys = append(d.keys, entry{mark{path{}.to('M', 0, 0.5).to('L', 1, 0.5), "line", s}, g.Label})
		}
	}
	if rings := p.notePoints(d); rings != nil {
		marks = append(marks, mark{rings, "rings", style{hue: alarmHue}})
		d.keys = append(d.keys, entry{mark{path{}.dot(0.5, 0.5), "rings", style{hue: alarmHue}}, d.ringed})
	}
	return marks
}

// notePoints tags the points that have names, and returns the rings of those that have one.
func (p *plot) notePoints(d *data) (rings path) {
	for _, s := range d.series {
		for i, n := range s.notes {
			if !s.points[i].shows() {
				continue
			}
			x, y := p.x.share(s.points[i].x), p.y.share(s.points[i].y)
			if n.name != "" {
				p.tags = append(p.tags, tag{x, y, 18, n.name})
			}
			if n.ringed {
				rings = rings.dot(x, y)
			}
		}
	}
	return rings
}

func (p plot) drawTags() app.UI {
	return svg("g").Class("point-tags").Body(app.Range(p.tags).Slice(func(i int) app.UI {
		t := p.tags[i]
		return label(t.x, t.y, t.text).Attr("dy", t.down).Attr("text-anchor", t.anchor())
	}))
}

func (p *picture) tags(of plot) {
	for _, t := range of.tags {
		p.text(p.plot.x(t.x), p.plot.y(t.y)+t.down, t.anchor(), t.text)
	}
}
