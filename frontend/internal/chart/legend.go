package chart

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// mostListed is the number of series beyond which nobody could match a line to its name.
const mostListed = 3 * Hues

// entry is a line of a legend. Its sample may have no path.
type entry struct {
	sample mark
	name   string
}

func entries(d *data) (all []entry) {
	switch {
	case len(d.series) > mostListed:
		all = append(all, entry{name: shared.Count(len(d.series), "line") + "; the table names them"})
	case d.Kind == shared.StackedBars:
		for _, s := range d.series {
			all = append(all, entry{mark{path{}.box(0.25, 0.75, 0, 1), "bars", s.style}, s.name})
		}
	case d.Kind == shared.Points:
		for _, s := range d.series {
			all = append(all, entry{mark{path{}.dot(0.5, 0.5), "dots", s.style}, s.name})
		}
	default:
		for _, s := range d.series {
			all = append(all, entry{mark{path{}.to('M', 0, 0.5).to('L', 1, 0.5), "line", s.style}, s.name})
		}
	}
	if d.band != "" {
		all = append(all, entry{mark{path{}.box(0, 1, 0, 1), "band", style{hue: Hues - 1}}, d.band})
	}
	return append(all, d.keys...)
}

func legend(d *data) app.UI {
	all := entries(d)
	return app.Ul().Class("legend").Body(app.Range(all).Slice(func(i int) app.UI {
		var sample app.UI
		if all[i].sample.path != nil {
			sample = stretched(all[i].sample.draw())
		}
		return app.Li().Body(sample, app.Span().Text(all[i].name))
	}))
}
