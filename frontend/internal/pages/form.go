package pages

import (
	"slices"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/shared"
)

var presets = []struct{ name, label, about string }{
	{shared.Quick, "Quick", "Under a minute: a first look."},
	{shared.Standard, "Standard", "About ten minutes: steadier figures."},
	{shared.Full, "Full", "Fills 80% of memory: the best figures, and may take hours."},
}

// runForm starts a run. Its controls keep their own values, which are read when it is submitted.
type runForm struct {
	app.Compo
	Catalog  shared.Catalog
	chosen   string
	hasInput bool
	sending  bool
	err      error
}

func (f *runForm) suite() shared.Suite {
	i := slices.IndexFunc(f.Catalog.Suites, func(s shared.Suite) bool { return s.Name == f.chosen })
	return f.Catalog.Suites[max(i, 0)]
}

func (f *runForm) OnInit() { f.chosen = shared.AllSuites }

func (f *runForm) Render() app.UI {
	suite, suites := f.suite(), f.Catalog.Suites
	return app.Form().ID("start").Class("card stack").OnSubmit(f.submit).Body(
		app.H1().Text("Start a run"),
		field("Suite", suite.About, app.Select().Name("suite").OnChange(f.choose).Body(app.Range(suites).Slice(func(i int) app.UI {
			return app.Option().Value(suites[i].Name).Selected(suites[i].Name == suite.Name).Text(suites[i].Title)
		}))),
		f.presetField(),
		app.Div().Class("pair").Body(
			field("Ranks", "Processes; one for each core is best.",
				app.Input().Type("number").Name("ranks").Min(1).Required(true).Value(f.Catalog.Ranks)),
			field("Transport", "What carries their messages.", choice("transport", f.Catalog.Transports, shared.Auto)),
		),
		&suiteFields{Suite: suite, HasInput: &f.hasInput},
		notice("bad", errorText(f.err)),
		app.Button().Type("submit").Class("primary").Disabled(f.sending).Text("Start run"),
	)
}

func (f *runForm) presetField() app.UI {
	legend := "Preset"
	if f.hasInput {
		legend = "Preset (the input file takes its place)"
	}
	return app.FieldSet().Class("presets").Disabled(f.hasInput).Body(
		app.Legend().Text(legend),
		app.Range(presets).Slice(func(i int) app.UI {
			return app.Label().Body(
				app.Input().Type("radio").Name("preset").Value(presets[i].name).Checked(i == 0),
				app.Strong().Text(presets[i].label),
				app.Span().Class("about").Text(presets[i].about),
			)
		}),
	)
}

func (f *runForm) choose(ctx app.Context, _ app.Event) {
	f.chosen, f.hasInput, f.err = ctx.JSSrc().Get("value").String(), false, nil
}

func (f *runForm) submit(ctx app.Context, e app.Event) {
	e.PreventDefault()
	form := ctx.JSSrc()
	spec := shared.Spec{
		Suite: f.suite().Name, Transport: formText(form, "transport"), Preset: formText(form, "preset"),
		Options: changedOptions(form, f.suite()),
	}
	ranks, _ := strconv.ParseFloat(strings.TrimSpace(formText(form, "ranks")), 64) // the browser has checked it
	spec.Ranks = int(ranks)
	f.sending, f.err = true, nil
	ctx.Async(func() {
		input, err := readInput(form)
		var id string
		if err == nil {
			id, err = api.Submit(shared.Submission{Spec: spec, Input: input})
		}
		ctx.Dispatch(func(ctx app.Context) {
			if f.sending, f.err = false, err; err == nil {
				ctx.Navigate("/runs/" + id)
			}
		})
	})
}

func field(label, about string, control app.UI) app.UI {
	return app.Label().Class("field").Body(app.Span().Class("label").Text(label), control, app.Span().Class("about").Text(about))
}

// choice offers an empty value too if the default is none of the choices.
func choice(name string, choices []string, chosen string) app.UI {
	return app.Select().Name("%s", name).Body(
		app.If(!slices.Contains(choices, chosen), func() app.UI { return app.Option().Label("default") }),
		app.Range(choices).Slice(func(i int) app.UI { return app.Option().Selected(choices[i] == chosen).Text(choices[i]) }),
	)
}
