package home

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	optionPrefix = "option-"
	// maxInput keeps a file that was picked by mistake out of the page's memory.
	maxInput = 1 << 20
)

// suiteFields is the part of the form that depends on the suite.
type suiteFields struct {
	app.Compo
	Suite shared.Suite
	// HasInput is set while an input file is picked or pasted.
	HasInput *bool
	picked   bool
}

// CompoID gives each suite fresh controls, so that nothing typed for one is sent for another.
func (s *suiteFields) CompoID() string { return s.Suite.Name }

func (s *suiteFields) Render() app.UI {
	return app.Div().Class("stack").Body(optionFields(s.Suite, false), app.If(s.Suite.InputFile != "", s.inputFields))
}

// detailFields holds the options of a suite that most runs leave alone.
type detailFields struct {
	app.Compo
	Suite shared.Suite
}

// CompoID is as for [suiteFields].
func (d *detailFields) CompoID() string { return d.Suite.Name }

func (d *detailFields) Render() app.UI { return optionFields(d.Suite, true) }

func optionFields(suite shared.Suite, detail bool) app.UI {
	var fields []app.UI
	for _, o := range suite.Options {
		if o.Detail == detail {
			fields = append(fields, optionField(o))
		}
	}
	return app.Div().Class("pair").Body(fields...)
}

func optionField(o shared.Option) app.UI {
	name := optionPrefix + o.Name
	switch {
	case o.Switch:
		return tickBox(name, o.Label, o.About, o.Default == "true")
	case len(o.Choices) > 0:
		return ui.Field(o.Label, o.About, choice(name, o.Choices, o.Default))
	default:
		return ui.Field(o.Label, o.About, app.Input().Type("text").Name("%s", name).Placeholder("%s", cmp.Or(o.Default, "automatic")))
	}
}

func (s *suiteFields) inputFields() app.UI {
	return app.Details().ID("input").Class("more").Body(
		app.Summary().Text("Use your own "+s.Suite.InputFile),
		app.Div().Class("stack").Body(
			ui.Field("Pick the file", "", app.Input().Type("file").Name("file").OnChange(s.inputChanged)),
			app.Button().Type("button").Hidden(!s.picked).OnClick(s.removeFile).Text("Remove the file"),
			ui.Field("Or paste it", "", app.Textarea().Name("pasted").Rows(8).Spellcheck(false).Disabled(s.picked).OnInput(s.inputChanged)),
		),
	)
}

func (s *suiteFields) inputChanged(ctx app.Context, _ app.Event) {
	form := ctx.JSSrc().Get("form")
	s.picked = pickedFile(form) != nil
	*s.HasInput = s.picked || strings.TrimSpace(control(form, "pasted").Get("value").String()) != ""
}

func (s *suiteFields) removeFile(ctx app.Context, e app.Event) {
	control(ctx.JSSrc().Get("form"), "file").Set("value", "")
	s.inputChanged(ctx, e)
}

func control(form app.Value, name string) app.Value {
	return form.Get("elements").Call("namedItem", name)
}

func pickedFile(form app.Value) app.Value {
	if picker := control(form, "file"); picker.Truthy() && picker.Get("files").Length() > 0 {
		return picker.Get("files").Index(0)
	}
	return nil
}

// readInput returns the input file that the form holds, or nil. It blocks.
func readInput(form app.Value) ([]byte, error) {
	file := pickedFile(form)
	if file == nil {
		if pasted := ui.FormText(form, "pasted"); strings.TrimSpace(pasted) != "" {
			return []byte(pasted), nil
		}
		return nil, nil
	}
	if size := file.Get("size").Int(); size == 0 || size > maxInput {
		return nil, fmt.Errorf("%s holds %s, so it is not an input file", file.Get("name").String(), shared.Bytes(size))
	}
	return api.ReadFile(file)
}

// changedOptions returns the options that differ from their defaults.
func changedOptions(form app.Value, suite shared.Suite) map[string]string {
	options := map[string]string{}
	for _, o := range suite.Options {
		value, standard := strings.TrimSpace(ui.FormText(form, optionPrefix+o.Name)), o.Default
		if o.Switch {
			value, standard = strconv.FormatBool(value != ""), cmp.Or(o.Default, "false")
		}
		if value != "" && value != standard {
			options[o.Name] = value
		}
	}
	return options
}
