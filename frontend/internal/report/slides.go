package report

import (
	"fmt"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/chart"
	"github.com/flopdeck/flopdeck/shared"
)

// mostOnSlide is the number of scores that fit a slide.
const mostOnSlide = 6

// Slide is one screenful for a projector. Its ID stays the same while a run goes on.
type Slide struct {
	ID, Title string
	Content   func() app.UI
}

// Slides deals the groups of a plan over slides: their scores, each chart, and each table that has none.
func Slides(plan *shared.Plan) (slides []Slide) {
	for _, card := range cards(plan) {
		if card.Group.Detail {
			continue
		}
		add := func(part, about string, content func() app.UI) {
			slides = append(slides, Slide{groupID(card.Number) + "-" + part, card.Group.Title, func() app.UI {
				return app.Div().Class("sheet").Body(app.P().Class("about").Text(about), content())
			}})
		}
		scored := slices.DeleteFunc(card.Figures, func(f shared.Figure) bool { return f.Better == "" || f.Detail })
		for n, figures := range slices.Collect(slices.Chunk(scored, mostOnSlide)) {
			add(fmt.Sprint("scores-", n), card.Group.About, func() app.UI { return scores(figures) })
		}
		for n, t := range card.Tables {
			about := t.Title + ". " + t.About
			for i, c := range t.Charts {
				add(fmt.Sprint("chart-", n, "-", i), about, func() app.UI { return chart.Draw(&t, c) })
			}
			if len(t.Charts) == 0 && !t.Detail {
				add(fmt.Sprint("table-", n), about, func() app.UI {
					columns := shownColumns(&t)
					if isRepeated(&t) {
						columns = medianColumns(&t)
					}
					return (&table{Table: t}).grid(columns)
				})
			}
		}
	}
	return slides
}
