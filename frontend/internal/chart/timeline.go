package chart

import (
	"slices"
	"unicode/utf8"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// Stretch is a named part of the x axis.
type Stretch struct {
	From, To float64
	Name     string
}

const (
	// leastCaptioned is the share of the axis below which a stretch has no room for its name.
	leastCaptioned = 0.06
	// alarmHeight is the share of the plot's height that marks an alarm at its foot.
	alarmHeight = 0.06
	alarmHue    = 5
)

// Timeline is [Draw] for lines over time, from 0 to end. It shades and names phases, and marks alarms, which share one name.
func Timeline(t *shared.Table, c shared.Chart, end float64, phases, alarms []Stretch) app.UI {
	if !finite(end) || end <= 0 {
		return nil
	}
	d := read(t, c)
	p := linesOver(d, linear{0, end, roundLinear(0, end).step})
	var shades, tint, bars path
	for i, s := range p.within(phases) {
		if i%2 == 0 {
			shades = shades.box(s.From, s.To, 0, 1)
		}
		if s.To-s.From >= leastCaptioned {
			p.captions = append(p.captions, s)
		}
	}
	for _, s := range p.within(alarms) {
		tint, bars = tint.box(s.From, s.To, 0, 1), bars.box(s.From, s.To, 0, alarmHeight)
	}
	behind := []mark{{shades, "band", style{hue: Hues - 1}}, {tint, "band", style{hue: alarmHue}}}
	if bars != nil {
		behind = append(behind, mark{bars, "bars", style{hue: alarmHue}})
		d.keys = []entry{{mark{path{}.box(0, 1, 0.2, 0.8), "bars", style{hue: alarmHue}}, alarms[0].Name}}
	}
	p.marks = slices.Concat(behind, p.marks)
	return p.chart(t, d)
}

// within returns the stretches that lie on the x axis, in shares of it.
func (p plot) within(all []Stretch) (shown []Stretch) {
	for _, s := range all {
		if s.From, s.To = max(0, p.x.share(s.From)), min(1, p.x.share(s.To)); s.From < s.To {
			shown = append(shown, s)
		}
	}
	return shown
}

// drawCaptions gives each name a box above its stretch, which cuts it short on a narrow screen.
func (p plot) drawCaptions() app.UI {
	return svg("g").Body(app.Range(p.captions).Slice(func(i int) app.UI {
		s := p.captions[i]
		return svg("svg").Class("caption").Attr("x", percent(s.From)).Attr("width", percent(s.To-s.From)).Attr("y", "-16").Attr("height", "16").
			Body(svg("title").Text(s.Name), svg("text").Attr("x", "2").Attr("y", "12").Text(s.Name))
	}))
}

func (p *picture) captions(of plot) {
	for _, s := range of.captions {
		if letterWidth*float64(utf8.RuneCountInString(s.Name)) <= (s.To-s.From)*p.plot.width {
			p.text(p.plot.x(s.From), p.plot.top-4, "start", s.Name)
		}
	}
}
