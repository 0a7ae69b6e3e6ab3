package chart

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

func legend(kind shared.ChartKind, ys []series) app.UI {
	return app.Ul().Class("legend").Body(app.Range(ys).Slice(func(i int) app.UI {
		sample := path{}.to('M', 0, 0.5).to('L', 1, 0.5).element("line", i)
		if kind == shared.StackedBars {
			sample = path{}.box(0.25, 0.75, 0, 1).element("bars", i)
		}
		return app.Li().Body(stretched(sample), app.Span().Text(ys[i].Label))
	}))
}
