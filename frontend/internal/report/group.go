package report

import (
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// Groups returns a card for each group of a plan that has something to show.
func Groups(plan *shared.Plan) app.UI {
	var cards []app.UI
	for _, group := range plan.Groups {
		card := &groupCard{Group: group, Figures: plan.Figures(group.Title)}
		for i := range plan.Sections {
			for _, t := range plan.Sections[i].Tables {
				if t.Group == group.Title {
					card.Tables = append(card.Tables, t)
				}
			}
		}
		if len(card.Figures)+len(card.Tables) > 0 {
			cards = append(cards, card)
		}
	}
	return app.Div().Class("groups").Body(cards...)
}

// groupCard holds copies of its data, so that go-app renders it again only when they differ.
type groupCard struct {
	app.Compo
	Group   shared.Group
	Figures []shared.Figure
	Tables  []shared.Table
}

func (c *groupCard) Render() app.UI {
	title, about := app.H2().Text(c.Group.Title), app.P().Class("about").Text(c.Group.About)
	if c.Group.Detail {
		return app.Details().Class("card group folded").Body(app.Summary().Body(title), about, c.content())
	}
	class := "card group"
	if slices.ContainsFunc(c.Tables, func(t shared.Table) bool { return len(t.Charts) > 0 || !t.Detail }) {
		class += " wide"
	}
	return app.Section().Class(class).Body(title, about, c.content())
}

func (c *groupCard) content() app.UI {
	var scored, plain, detail []shared.Figure
	for _, f := range c.Figures {
		switch {
		case f.Detail && !c.Group.Detail:
			detail = append(detail, f)
		case f.Better != "":
			scored = append(scored, f)
		default:
			plain = append(plain, f)
		}
	}
	parts := []app.UI{scores(scored), rows(plain)}
	if len(detail) > 0 {
		parts = append(parts, app.Details().Class("more").Body(app.Summary().Text(shared.Count(len(detail), "more figure")), rows(detail)))
	}
	for _, t := range c.Tables {
		parts = append(parts, &table{Table: t})
	}
	return app.Div().Class("stack").Body(parts...)
}
