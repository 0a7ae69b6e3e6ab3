package home

import (
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// presetPrefix is needed because a radio button without a value would send "on".
const presetPrefix = "preset-"

// The first is only for a suite that has defaults of its own.
var presets = []struct{ name, label, about string }{
	{"", "The original's defaults", "Its own sizes"},
	{shared.Quick, "Quick", "Under a minute"},
	{shared.Standard, "Standard", "About ten minutes, steadier"},
	{shared.Full, "Full", "80% of memory, maybe hours"},
}

type presetField struct {
	app.Compo
	HasDefaults, HasInput bool
}

// CompoID gives each list of presets fresh controls, with the first one chosen.
func (p *presetField) CompoID() string { return strconv.FormatBool(p.HasDefaults) }

func (p *presetField) Render() app.UI {
	legend, offered := "Preset", presets
	if p.HasInput {
		legend = "Preset (the input file takes its place)"
	}
	if !p.HasDefaults {
		offered = presets[1:]
	}
	return app.FieldSet().Class("presets").Disabled(p.HasInput).Body(
		app.Legend().Text(legend),
		app.Range(offered).Slice(func(i int) app.UI {
			return app.Label().Body(
				app.Input().Type("radio").Name("preset").Value(presetPrefix+offered[i].name).Checked(i == 0),
				app.Strong().Text(offered[i].label),
				app.Span().Class("about").Text(offered[i].about),
			)
		}),
	)
}

func chosenPreset(form app.Value) string {
	return strings.TrimPrefix(ui.FormText(form, "preset"), presetPrefix)
}
