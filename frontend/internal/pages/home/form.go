package home

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// runForm starts a run. Its controls keep their own values, which are read when it is submitted.
type runForm struct {
	app.Compo
	Catalog  shared.Catalog
	chosen   string
	hasInput bool
	sweeping bool
	machines machines
	sending  bool
	err      error
}

func (f *runForm) suite() shared.Suite {
	i := slices.IndexFunc(f.Catalog.Suites, func(s shared.Suite) bool { return s.Name == f.chosen })
	return f.Catalog.Suites[max(i, 0)]
}

func (f *runForm) OnInit() { f.chosen = shared.AllSuites }

func (f *runForm) OnMount(ctx app.Context) { f.machines.Start(ctx) }

func (f *runForm) OnDismount() { f.machines.Stop() }

func (f *runForm) Render() app.UI {
	_, ranks := f.machines.chosen(f.Catalog.Ranks)
	suite, suites := f.suite(), f.Catalog.Suites
	return app.Form().ID("start").Class("card stack").OnSubmit(f.submit).Body(
		app.H1().Text("Start a run"),
		ui.Field("Suite", suite.About, app.Select().Name("suite").OnChange(f.choose).Body(app.Range(suites).Slice(func(i int) app.UI {
			return app.Option().Value(suites[i].Name).Selected(suites[i].Name == suite.Name).Text(suites[i].Title)
		}))),
		f.machines.field(f.Catalog.Ranks),
		&presetField{HasDefaults: suite.HasDefaults, HasInput: f.hasInput},
		app.Div().Class("pair").Body(
			ui.Field("Ranks", "By default they fill "+shared.Count(ranks, "core")+".", countInput("ranks", "automatic")),
			transportField(suite, f.Catalog.Transports),
		),
		&suiteFields{Suite: suite, HasInput: &f.hasInput},
		app.Div().Class("pair brief").Body(
			tickBox("profile", "Profile", "Where the time goes.", false),
			tickBox("trace", "Trace", "For a timeline.", false),
		),
		app.Details().ID("placement").Class("more").Body(
			app.Summary().Text("More options"),
			app.Div().Class("stack").Body(
				&sweepFields{Suite: suite, Catalog: f.Catalog, Sweeping: &f.sweeping},
				placementFields(f.Catalog),
				&detailFields{Suite: suite},
			),
		),
		app.Div().Class("submit stack").Body(
			ui.Failure(f.err),
			app.Button().Type("submit").Class("primary").Disabled(f.sending).Text(map[bool]string{false: "Start run", true: "Start sweep"}[f.sweeping]),
		),
	)
}

func (f *runForm) choose(ctx app.Context, _ app.Event) {
	f.chosen, f.hasInput, f.err = ctx.JSSrc().Get("value").String(), false, nil
	f.sweeping = false
}

func (f *runForm) submit(ctx app.Context, e app.Event) {
	e.PreventDefault()
	form := ctx.JSSrc()
	spec := shared.Spec{
		Suite: f.suite().Name, Transport: chosenTransports(form), Preset: chosenPreset(form),
		Options: changedOptions(form, f.suite()), Profile: ui.FormText(form, "profile") != "", Trace: ui.FormText(form, "trace") != "",
		Ranks: formCount(form, "ranks"), Threads: formCount(form, "threads"), Repeat: formCount(form, "repeat"),
		CPUs: ui.FormText(form, "cpus"), Kernel: ui.FormText(form, "kernel"), Interface: strings.TrimSpace(ui.FormText(form, "interface")),
		Duration: 60 * float64(formCount(form, "minutes")), Link: ui.FormText(form, "link"),
	}
	spec.Sweep = chosenSweep(form)
	agents, _ := f.machines.chosen(f.Catalog.Ranks)
	f.sending, f.err = true, nil
	ctx.Async(func() {
		input, err := readInput(form)
		var id string
		if err == nil {
			id, err = api.Submit(shared.Submission{Spec: spec, Input: input, Agents: agents})
		}
		ctx.Dispatch(func(ctx app.Context) {
			if f.sending, f.err = false, err; err == nil {
				ctx.Navigate("/runs/" + id)
			}
		})
	})
}

// placementFields holds the settings of any suite that most runs leave alone.
func placementFields(catalog shared.Catalog) app.UI {
	return app.Div().Class("pair").Body(
		ui.Field("Threads", "In each rank. They share DGEMM, HPL, Gemm, STREAM and FFT.", countInput("threads", "1")),
		ui.Field("CPUs", "Logical CPUs that the threads take in turn, such as 0-3,8.", app.Input().Type("text").Name("cpus").Placeholder("automatic")),
		ui.Field("Kernel", "The instruction set; auto is the fastest.", choice("kernel", catalog.Kernels, shared.Auto)),
		ui.Field("Repeats", "Runs of each section, for a median and a spread.", countInput("repeat", "1")),
		ui.Field("Burn-in", "Minutes for which the whole run is repeated in rounds.", countInput("minutes", "none")),
		ui.Field("Emulated link", "Slows the messages, as in latency=50us,bandwidth=1Gbit/s. Such a run is not ranked.",
			app.Input().Type("text").Name("link").Placeholder("none")),
	)
}

func countInput(name, standard string) app.UI {
	return app.Input().Type("number").Name("%s", name).Min(1).Placeholder("%s", standard)
}

// formCount returns 0, which stands for the default, if the control is empty. The browser has checked anything else.
func formCount(form app.Value, name string) int {
	count, _ := strconv.ParseFloat(strings.TrimSpace(ui.FormText(form, name)), 64)
	return int(min(count, math.MaxInt32))
}

func tickBox(name, label, about string, ticked bool) app.UI {
	return app.Label().Class("field switch").Body(
		app.Input().Type("checkbox").Name("%s", name).Checked(ticked),
		app.Span().Class("label").Text(label),
		app.Span().Class("about").Text(about),
	)
}

// choice offers an empty value too if the default is none of the choices.
func choice(name string, choices []string, chosen string) app.UI {
	return app.Select().Name("%s", name).Body(
		app.If(!slices.Contains(choices, chosen), func() app.UI { return app.Option().Label("default") }),
		app.Range(choices).Slice(func(i int) app.UI { return app.Option().Selected(choices[i] == chosen).Text(choices[i]) }),
	)
}
