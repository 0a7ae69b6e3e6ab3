package chart

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// mostListed is the number of series beyond which nobody could match a line to its name.
const mostListed = 3 * Hues

func legend(d *data) app.UI {
	var items []app.UI
	add := func(sample app.UI, name string) { items = append(items, app.Li().Body(sample, app.Span().Text(name))) }
	switch {
	case len(d.series) > mostListed:
		add(nil, shared.Count(len(d.series), "line")+"; the table names them")
	case d.Kind == shared.StackedBars:
		for _, s := range d.series {
			add(stretched(path{}.box(0.25, 0.75, 0, 1).element("bars", s.style)), s.name)
		}
	default:
		for _, s := range d.series {
			add(stretched(path{}.to('M', 0, 0.5).to('L', 1, 0.5).element("line", s.style)), s.name)
		}
	}
	if d.band != "" {
		add(stretched(path{}.box(0, 1, 0, 1).element("band", style{hue: Hues - 1})), d.band)
	}
	return app.Ul().Class("legend").Body(items...)
}
