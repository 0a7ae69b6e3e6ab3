package list

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/report"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// runItem is a component so that a refresh renders only the runs that changed.
type runItem struct {
	app.Compo
	Run shared.Summary
	// Folded holds the runs that belong with it, and Ticked the IDs among all these that are ticked.
	Folded []shared.Summary
	Ticked []string
}

func newItem(f family, ticked []string) *runItem {
	item := &runItem{Run: f.head, Folded: f.others}
	for _, run := range append([]shared.Summary{f.head}, f.others...) {
		if slices.Contains(ticked, run.ID) {
			item.Ticked = append(item.Ticked, run.ID)
		}
	}
	return item
}

func (item *runItem) Render() app.UI {
	run := &item.Run
	var place string
	figures, class := run.Headlines, ""
	if run.Score != nil {
		place, figures, class = strconv.Itoa(run.Place), []shared.Figure{*run.Score}, "ranked"
	}
	name := cmp.Or(run.Label.Title, programName(run.Program), ui.WorkName(run.Suite, run.Sweep))
	if run.Label.Title == "" && run.Machine() != "" {
		name += " on " + cmp.Or(run.System, run.Machine())
	}
	return app.Li().Class(class).Body(
		app.Label().Class("tick").Body(
			app.Input().Type("checkbox").DataSet("name", run.ID).Checked(slices.Contains(item.Ticked, run.ID)).Aria("label", "Compare "+name),
		),
		app.A().Href("/runs/%s", run.ID).Body(
			app.Span().Class("place").Text(place),
			app.Div().Class("run-name").Body(
				app.Div().Class("run-line").Body(append([]app.UI{app.Strong().Text(name), report.Status(run.Status, run.Verdict), report.Acceptance(run.Acceptance)}, item.marks()...)...),
				app.Div().Class("about").Text(item.facts()),
			),
			app.Div().Class("run-figures").Body(app.Range(figures).Slice(func(i int) app.UI { return listedFigure(figures[i]) })),
		),
		app.If(len(item.Folded) > 0, item.fold),
	)
}

func (item *runItem) fold() app.UI {
	summary := shared.Count(len(item.Folded), "point")
	if item.Run.Sweep == "" {
		summary = shared.Count(len(item.Folded), "more run") + " of this lesson"
	}
	return app.Details().Class("more").Body(app.Summary().Text(summary), app.Ul().Body(app.Range(item.Folded).Slice(func(i int) app.UI {
		return newItem(family{head: item.Folded[i]}, item.Ticked)
	})))
}

// programName returns that of the file in a command line, as the run's own page does.
func programName(line string) string {
	word, _, _ := strings.Cut(line, " ")
	if strings.IndexAny(line, `'"`) == 0 {
		word, _, _ = strings.Cut(line[1:], line[:1])
	}
	return shared.Spec{Program: []string{word}}.ProgramName()
}

func (item *runItem) marks() (marks []app.UI) {
	switch run := &item.Run; {
	case run.Uploaded:
		marks = append(marks, app.Span().Class("badge mark").Text("↑ Uploaded"))
	case run.Imported != "":
		marks = append(marks, app.Span().Class("badge mark").Title("%s", run.Imported).Text("↓ Imported"))
	}
	for _, tag := range item.Run.Label.Tags {
		marks = append(marks, app.Span().Class("run-tag").Text(tag))
	}
	return marks
}

// facts tell what the run's name does not.
func (item *runItem) facts() string {
	run := &item.Run
	var suite, host, hosts, dated, came string
	if run.Label.Title != "" {
		suite, host = ui.WorkName(run.Suite, run.Sweep), run.Machine()
	} else if run.System != "" {
		host = cmp.Or(run.Nodes, run.Host)
	}
	if run.Hosts > 1 {
		hosts = shared.Count(run.Hosts, "host")
	}
	if !run.Undated {
		dated = ui.Date(run.Created)
	}
	if !run.Added.IsZero() {
		came = "added " + ui.Date(run.Added)
		if !run.Uploaded {
			came += " from " + cmp.Or(run.File, run.Imported)
		}
	}
	var emulated string
	if run.Link != "" {
		emulated = shared.Emulated + " " + run.Link
	}
	return ui.Dotted(cmp.Or(shared.Shorten(run.Program, 60), suite), host, hosts, settings(run.Preset, run.Ranks, run.Transport), emulated, run.CPU, dated, came)
}

func listedFigure(f shared.Figure) app.UI {
	notes := []app.UI{app.Div().Class("about").Text(f.Label), report.Quantity(f)}
	if f.Repeats != nil && f.Verdict != shared.Failed {
		notes = append(notes, app.Div().Class("about").Text("spread "+f.Repeats.Percent()))
	}
	if f.Verdict == shared.Unchecked {
		notes = append(notes, app.Div().Class("caveat").Text("? unchecked"))
	}
	for _, c := range f.Caveats {
		notes = append(notes, app.Div().Class("caveat").Title("%s", c.About).Text("! "+c.Label))
	}
	return app.Div().Body(notes...)
}

// scoreCaveats explains those on a page of a leaderboard.
func scoreCaveats(runs []shared.Summary) app.UI {
	var caveats []shared.Caveat
	for _, run := range runs {
		if run.Score == nil {
			continue
		}
		for _, c := range run.Score.Caveats {
			if !slices.ContainsFunc(caveats, func(seen shared.Caveat) bool { return seen.Label == c.Label }) {
				caveats = append(caveats, c)
			}
		}
	}
	return app.Ul().Class("caveats").Body(app.Range(caveats).Slice(func(i int) app.UI { return report.Caveat(caveats[i]) }))
}

// settings leaves out what an imported run does not state.
func settings(preset string, ranks int, transport string) string {
	if ranks <= 0 {
		return ui.Dotted(preset, transport)
	}
	return ui.Dotted(preset, shared.Count(ranks, "rank"), transport)
}
