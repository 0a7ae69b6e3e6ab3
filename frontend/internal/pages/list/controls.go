package list

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// typingPause is how long the search waits for another key.
const typingPause = 300 * time.Millisecond

// entry is one line of a menu.
type entry struct{ value, label string }

var (
	sortEntries = []entry{
		{"", "Latest added"}, {"date", "Latest measured"}, {"title", "Title"}, {"host", "Machine"}, {"suite", "Suite"}, {"ranks", "Most ranks"},
	}
	verdictEntries = []entry{{"", "Any"}, {"passed", "Passed"}, {"failed", "Failed"}, {"unchecked", "Unchecked"}, {"none", "No check"}}
	originEntries  = []entry{{"", "Any"}, {"measured", "Measured here"}, {"imported", "Imported"}, {"uploaded", "Uploaded"}}
	statusEntries  = []entry{
		{"", "Any"}, {"queued", "Queued"}, {"running", "Running"}, {"finished", "Finished"},
		{"aborted", "Aborted"}, {"cancelled", "Cancelled"}, {"interrupted", "Interrupted"},
	}
)

func entriesOf(values []string, label func(string) string) (entries []entry) {
	for _, value := range values {
		entries = append(entries, entry{value, label(value)})
	}
	return entries
}

func asItIs(value string) string { return value }

func figureEntries(figures []shared.Measure) (entries []entry) {
	for _, f := range figures {
		entries = append(entries, entry{f.Key, cmp.Or(f.Label, f.Key)})
	}
	return entries
}

// menu shows a chosen value even if it is none of its entries, as an old link may have it.
// Its name is in a data attribute, so that it is not mistaken for a field of the form that starts a run.
func menu(name, label, chosen string, entries []entry) app.HTMLLabel {
	if !slices.ContainsFunc(entries, func(e entry) bool { return e.value == chosen }) {
		entries = append(slices.Clip(entries), entry{chosen, chosen})
	}
	return app.Label().Class("field").Body(
		app.Span().Class("label").Text(label),
		app.Select().DataSet("name", name).Body(app.Range(entries).Slice(func(i int) app.UI {
			// go-app drops an empty value, for which an option's text would then stand in.
			return app.Option().Value(entries[i].value).Label("%s", entries[i].label).Selected(entries[i].value == chosen)
		})),
	)
}

// changed returns the name and the value of the menu or the tick box that an event came from.
func changed(e app.Event) (name, value string) {
	control := e.Get("target")
	if control.Get("type").String() != "checkbox" {
		value = control.Get("value").String()
	} else if control.Get("checked").Bool() {
		value = "1"
	}
	return control.Get("dataset").Get("name").String(), value
}

func (l *runList) controls() app.UI {
	menus, figure := l.listing.Menus, l.listing.Figure
	filter := func(name, label string, entries []entry) app.HTMLLabel {
		return menu(name, label, l.query.Get(name), entries)
	}
	anyOf := func(values []string, label func(string) string) []entry {
		return append([]entry{{"", "Any"}}, entriesOf(values, label)...)
	}
	box := func(name, label string) app.HTMLLabel {
		ticked := l.query.Has(name) && l.query.Get(name) != "0"
		return app.Label().Class("tick").Body(app.Input().Type("checkbox").DataSet("name", name).Checked(ticked), app.Span().Text(label))
	}
	ranked := l.query.Get("figure")
	if figure != nil && strings.EqualFold(figure.Label, ranked) {
		ranked = figure.Key
	}
	return app.Div().Class("list-controls").Role("search").Hidden(len(l.query) == 0 && l.listing.Total == 0).Body(
		app.Input().ID("search").Type("search").Aria("label", "Search").Placeholder("Search title, tags, note, host, CPU, suite or format").OnInput(l.typed),
		app.Div().Class("menus").OnChange(l.choose).Body(
			filter("suite", "Suite", anyOf(menus.Suites, shared.SuiteTitle)),
			filter("host", "Machine", anyOf(menus.Hosts, asItIs)),
			filter("tag", "Tag", anyOf(menus.Tags, asItIs)),
			filter("verdict", "Verdict", verdictEntries),
			filter("status", "Status", statusEntries).Hidden(l.Board),
			filter("origin", "Origin", originEntries).Hidden(l.Board),
		),
		app.Div().Class("ordering").OnChange(l.choose).Body(
			menu("figure", "Leaderboard", ranked, append([]entry{{"", "None"}}, figureEntries(menus.Figures)...)),
			filter("sort", "Sort by", sortEntries).Hidden(ranked != ""),
			box("per-core", "Per core").Hidden(figure == nil || !figure.PerCore),
			box("reverse", "Reverse"),
		),
	)
}

func (l *runList) choose(ctx app.Context, e app.Event) {
	name, value := changed(e)
	query := l.with(name, value)
	if name == "figure" {
		query.Del("sort")
		query.Del("reverse")
		if shared.ExtentOf(value) == "" {
			query.Del("per-core")
		}
	}
	l.query = query
	ctx.Navigate(addressOf(query))
}

func (l *runList) typed(ctx app.Context, _ app.Event) {
	l.keystrokes++
	keystroke, text := l.keystrokes, strings.TrimSpace(ctx.JSSrc().Get("value").String())
	ctx.PreventUpdate()
	ctx.After(typingPause, func(ctx app.Context) {
		if keystroke == l.keystrokes && text != l.searched {
			l.searched = text
			ctx.Navigate(addressOf(l.with("q", text)))
		}
	})
}
