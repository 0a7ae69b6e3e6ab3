package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/view"
	"github.com/flopdeck/flopdeck/shared"
)

// Acceptance shows whether something reached its bounds. It is nil while that is open.
func Acceptance(a shared.Acceptance) app.UI {
	switch a {
	case shared.Met:
		return badge("good", "✓ Bounds met")
	case shared.Short:
		return badge("bad", "↓ Fell short")
	default:
		return nil
	}
}

// Judgement returns the card of a run's findings, with those that fell short first.
func Judgement(j *shared.Judgement) app.UI {
	if j == nil {
		return app.Div().Hidden(true)
	}
	others := slices.DeleteFunc(slices.Clone(j.Findings), func(f shared.Finding) bool { return f.Acceptance == shared.Short })
	findings := append(j.Shortfalls(), others...)
	var head []app.UI
	for _, title := range []string{"Outcome", "Figure", "Measured", "Wanted", "From"} {
		head = append(head, app.Th().Scope("col").Class("text").Text(title))
	}
	return app.Section().ID("acceptance").Class("card").Body(
		app.H2().Body(view.Jump("acceptance").Text("Acceptance")),
		app.P().Class("about").Text(strings.Join(j.Remarks(), " ")),
		app.Div().Class("scroll").TabIndex(0).Body(app.Table().Class("cases").Body(
			app.THead().Body(app.Tr().Body(head...)),
			app.TBody().Body(app.Range(findings).Slice(func(i int) app.UI { return findingRow(findings[i]) })),
		)),
	)
}

func findingRow(f shared.Finding) app.UI {
	outcome := badge("", "○ Open")
	switch f.Acceptance {
	case shared.Met:
		outcome = badge("good", "✓ Met")
	case shared.Short:
		outcome = badge("bad", "↓ Short")
	}
	cell := func() app.HTMLTd { return app.Td().Class("text") }
	return app.Tr().Body(
		cell().Body(outcome), cell().Title("%s", f.Label).Text(cmp.Or(f.Key, f.Label)),
		cell().Class("strong").Text(f.Measured()), cell().Text(f.Wanted()), cell().Text(f.Source()),
	)
}

// Rounds returns the card with the history of a run that has a duration.
func Rounds(r *shared.Result, options view.Options) app.UI {
	if len(r.Rounds) == 0 {
		return app.Div().Hidden(true)
	}
	return app.Section().ID("rounds").Class("card").Body(
		app.H2().Body(view.Jump("rounds").Text("Rounds")),
		app.P().Class("about").Text(r.RoundsAbout()),
		&table{Table: r.RoundsTable(), Section: "rounds", Place: "0", Options: options},
	)
}
