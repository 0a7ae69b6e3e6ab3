package report

import (
	"fmt"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/view"
	"github.com/flopdeck/flopdeck/shared"
)

// fewHeadlines is the number that stand so near their cards that those need not show them again.
const fewHeadlines = 4

// Groups returns a card for each group of a plan that has something to show below its [Headlines]. The folded ones come last.
func Groups(plan *shared.Plan, options view.Options) app.UI {
	all := cardsBelowHeadlines(plan)
	return app.Div().Class("groups").Body(app.Range(all).Slice(func(i int) app.UI {
		all[i].Options = options
		return all[i]
	}))
}

func cardsBelowHeadlines(plan *shared.Plan) []*groupCard {
	if len(plan.Headlines()) > fewHeadlines {
		return cards(plan)
	}
	return slices.DeleteFunc(cards(plan), func(c *groupCard) bool {
		c.Figures = slices.DeleteFunc(c.Figures, func(f shared.Figure) bool { return f.Headline })
		return len(c.Figures)+len(c.Tables) == 0
	})
}

func cards(plan *shared.Plan) []*groupCard {
	var open, folded []*groupCard
	for n, group := range plan.Groups {
		card := &groupCard{Number: n, Group: group, Figures: plan.Figures(group.Title)}
		for i := range plan.Sections {
			for _, t := range plan.Sections[i].Tables {
				if t.Group == group.Title {
					card.Tables = append(card.Tables, t)
				}
			}
		}
		switch {
		case len(card.Figures)+len(card.Tables) == 0:
		case group.Detail:
			folded = append(folded, card)
		default:
			open = append(open, card)
		}
	}
	return append(open, folded...)
}

// groupCard holds copies of its data, so that go-app renders it again only when they differ.
type groupCard struct {
	app.Compo
	Number  int
	Options view.Options
	Group   shared.Group
	Figures []shared.Figure
	Tables  []shared.Table
}

func (c *groupCard) Render() app.UI {
	id, about := groupID(c.Number), app.P().Class("about").Text(c.Group.About)
	if c.Group.Detail { // a browser opens a fold when a link leads inside it
		return app.Details().Class("card group folded").Body(app.Summary().Body(app.H2().Text(c.Group.Title)), about.ID("%s", id), c.content())
	}
	class := "card group"
	if c.needsFullWidth() {
		class += " wide"
	}
	return app.Section().ID("%s", id).Class(class).Body(app.H2().Body(view.Jump(id).Text(c.Group.Title)), about, c.content())
}

func (c *groupCard) needsFullWidth() bool {
	tiles := 0
	for _, f := range c.Figures {
		if f.Better != "" && !f.Detail {
			tiles++
		}
	}
	return tiles > 2 || slices.ContainsFunc(c.Tables, prominent)
}

// prominent reports whether a table shows rows or a chart without being opened.
func prominent(t shared.Table) bool { return len(t.Charts) > 0 || !t.Detail }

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
	var shown, folded []app.UI
	for n, t := range c.Tables {
		part := &table{Table: t, Section: groupID(c.Number), Place: fmt.Sprintf("%d.%d", c.Number, n), Options: c.Options}
		if prominent(t) {
			shown = append(shown, part)
		} else {
			folded = append(folded, part)
		}
	}
	if len(detail) > 0 {
		folded = append(folded, app.Details().Class("more").Body(app.Summary().Text(shared.Count(len(detail), "more figure")), rows(detail)))
	}
	return app.Div().Class("stack").Body(slices.Concat([]app.UI{scores(scored)}, shown, []app.UI{rows(plain)}, folded)...)
}
