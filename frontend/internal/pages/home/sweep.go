package home

import (
	"slices"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// sweepFields is the part of the form that turns a run into a sweep.
type sweepFields struct {
	app.Compo
	Suite   shared.Suite
	Catalog shared.Catalog
	// Sweeping is set while a setting is chosen.
	Sweeping *bool
	over     string
}

// CompoID gives each suite fresh controls, as it has settings of its own.
func (s *sweepFields) CompoID() string { return s.Suite.Name }

func (s *sweepFields) Render() app.UI {
	choices := []app.UI{app.Option().Value(noSweep).Text("Nothing: a single run")}
	for _, o := range s.Suite.Sweepable() {
		choices = append(choices, app.Option().Value(o.Name).Text(o.Label))
	}
	return app.Div().ID("sweep").Class("stack").Body(
		ui.Field("Sweep over", "Runs once for each value of a setting, and plots the scores.", app.Select().Name("over").OnChange(s.choose).Body(choices...)),
		app.If(s.over != "", func() app.UI {
			return ui.Field("Values", "Up to "+strconv.Itoa(shared.MostPoints)+", with commas between. 1..8 stands for 1,2,4,8.",
				app.Input().Type("text").Name("values").Required(true).Placeholder("such as %s", s.example()))
		}),
		app.If(s.over == shared.OverRanks || s.over == shared.OverThreads, func() app.UI {
			return tickBox("weak", "Weak scaling", "Grow the problem with the "+s.over+", in place of holding it fixed.", false)
		}),
	)
}

// noSweep is needed because an option without a value would send its text.
const noSweep = "-"

func (s *sweepFields) choose(ctx app.Context, _ app.Event) {
	s.over = strings.TrimPrefix(ctx.JSSrc().Get("value").String(), noSweep)
	*s.Sweeping = s.over != ""
}

func (s *sweepFields) example() string {
	choices := map[string][]string{"transport": s.Catalog.Transports, "kernel": s.Catalog.Kernels, "grid": {"1x4", "2x2", "4x1"}}[s.over]
	for _, o := range s.Suite.Options {
		if o.Name == s.over && o.Switch {
			choices = []string{"true", "false"}
		} else if o.Name == s.over && o.Choices != nil {
			choices = o.Choices
		}
	}
	switch {
	case choices != nil:
		return strings.Join(slices.DeleteFunc(slices.Clone(choices), func(c string) bool { return c == shared.Auto }), ",")
	case s.over == "link":
		return "latency=10us,latency=100us,latency=1ms"
	case s.over == shared.OverRanks || s.over == shared.OverThreads:
		return "1.." + strconv.Itoa(max(2, s.Catalog.Ranks))
	}
	return "64..1024"
}

// chosenSweep returns nil for a single run.
func chosenSweep(form app.Value) *shared.Sweep {
	over := ui.FormText(form, "over")
	if over == noSweep {
		return nil
	}
	return &shared.Sweep{Over: over, Values: ui.FormText(form, "values"), Weak: ui.FormText(form, "weak") != ""}
}
