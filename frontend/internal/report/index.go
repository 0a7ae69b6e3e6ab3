package report

import (
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/view"
	"github.com/flopdeck/flopdeck/shared"
)

// Link leads to the element of the page with an ID.
type Link struct{ ID, Title string }

// Index links to the cards of a plan and to more places.
func Index(plan *shared.Plan, more ...Link) app.UI {
	var links []Link
	for _, card := range cardsBelowHeadlines(plan) {
		if !card.Group.Detail {
			links = append(links, Link{groupID(card.Number), card.Group.Title})
		}
	}
	links = append(links, more...)
	return app.Nav().Class("index").Aria("label", "On this page").Body(app.Range(links).Slice(func(i int) app.UI {
		return view.Jump(links[i].ID).Text(links[i].Title)
	}))
}

func groupID(n int) string { return "group-" + strconv.Itoa(n) }
