// Package list shows many runs at once: the owner's list and leaderboards, the board of uploads, and a machine's history.
package list

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	listRefresh = 4 * time.Second
	pageLength  = 50
)

// Runs returns the list of all the owner's runs.
func Runs() app.UI { return &runList{} }

// runList is the list of runs and the leaderboard. Its state is the query of the page's address, which is also the API's.
type runList struct {
	app.Compo
	// Board narrows it to the uploaded runs.
	Board bool

	query url.Values
	// listing is the answer to the query that answered holds.
	listing  shared.Listing
	answered string
	loaded   bool
	err      error
	ticked   []string
	// requests counts those that were sent, and shown is the number of the latest that was answered.
	requests, shown int
	// keystrokes counts those in the search box, and searched is the text that it last put into the address.
	keystrokes int
	searched   string
	poll       ui.Poll
}

func (l *runList) OnMount(ctx app.Context) {
	_ = ctx.SessionStorage().Get(l.ticksKey(), &l.ticked) // without it, none is ticked
	l.readAddress()
	l.poll.Start(ctx, listRefresh, func() { ctx.Dispatch(l.refresh) })
}

func (l *runList) OnDismount() { l.poll.Stop() }

func (l *runList) OnNav(ctx app.Context) {
	l.readAddress()
	l.refresh(ctx)
}

func (l *runList) readAddress() {
	before := l.offset()
	l.query = app.Window().URL().Query()
	if search := l.query.Get("q"); search != l.searched { // or else it would undo what has been typed since
		l.searched = search
		l.keystrokes++
		if box := app.Window().GetElementByID("search"); box.Truthy() {
			box.Set("value", search)
		}
	}
	if l.loaded && l.offset() != before {
		app.Window().ScrollToID("list")
	}
}

func (l *runList) refresh(ctx app.Context) {
	l.requests++
	request, query, board := l.requests, maps.Clone(l.query), l.Board
	query.Set("limit", strconv.Itoa(pageLength))
	ctx.Async(func() {
		listing, err := api.List(query, board)
		ctx.Dispatch(func(app.Context) {
			if request < l.shown {
				return
			}
			// While the server is away, the runs stay. Those of another query, or of a revoked link, must go.
			if same := query.Encode() == l.answered; err == nil || !same || errors.Is(err, api.ErrNotOwner) {
				if err != nil {
					listing.Menus = l.listing.Menus
				}
				l.listing, l.answered, l.loaded = listing, query.Encode(), err == nil
			}
			l.shown, l.err = request, err
		})
	})
}

func (l *runList) offset() int {
	offset, _ := strconv.Atoi(l.query.Get("offset"))
	return max(offset, 0)
}

// addressOf returns that of this page with another query. It keeps the token of a board.
func addressOf(query url.Values) string {
	here := app.Window().URL()
	return (&url.URL{Path: here.Path, RawQuery: query.Encode(), Fragment: here.Fragment}).String()
}

// with returns the query with one parameter changed, from its first page on.
func (l *runList) with(name, value string) url.Values {
	query := url.Values{}
	maps.Copy(query, l.query)
	query.Del("offset")
	if query.Del(name); value != "" {
		query.Set(name, value)
	}
	return query
}

func (l *runList) Render() app.UI {
	if l.Board && errors.Is(l.err, api.ErrNotOwner) {
		return ui.Message("This board's link does not work",
			app.P().Text("It must end in #token=…, and its owner must not have revoked it. Ask them for a new one.")).ID("locked")
	}
	runs := l.listing.Runs
	card := app.Div().ID("list").Class("card run-list").Body(
		l.head(),
		l.controls(),
		ui.Failure(l.err),
		l.tally(),
		app.Ul().Class("runs").OnChange(l.tick).Body(l.items()...),
		app.P().Class("empty").Hidden(!l.loaded || len(runs) > 0).Text(l.whyEmpty()),
		scoreCaveats(runs),
		l.pager(),
		l.compareBar(),
	)
	if !l.Board {
		return card
	}
	return app.Div().Class("stack").Body(ui.Head("Board", "The runs that were uploaded here. Their figures are as their senders give them."), card)
}

// items folds nothing in a search or another order, where every match counts for itself.
func (l *runList) items() (items []app.UI) {
	if len(l.with("offset", "")) > 0 {
		for _, run := range l.listing.Runs {
			items = append(items, newItem(family{head: run}, l.ticked))
		}
		return items
	}
	for _, f := range families(l.listing.Runs) {
		items = append(items, newItem(f, l.ticked))
	}
	return items
}

func (l *runList) head() app.UI {
	if l.Board {
		return app.Div()
	}
	history := url.Values{}
	for _, name := range []string{"host", "figure"} {
		if value := l.query.Get(name); value != "" {
			history.Set(name, value)
		}
	}
	return app.Div().Class("card-head").Body(
		app.H2().Text("Runs"),
		app.A().ID("to-history").Href("%s", &url.URL{Path: ui.HistoryPath, RawQuery: history.Encode()}).Text("History of a machine"),
	)
}

func (l *runList) tally() app.UI {
	var text string
	if f := l.listing.Figure; f != nil {
		text = fmt.Sprintf("%s by %s, where %s is better. Failed figures are left out.", shared.Count(l.listing.Total, "run"), f.Label, f.Better)
	} else if l.listing.Total > 0 || l.loaded && len(l.query) > 0 {
		text = shared.Count(l.listing.Total, "run")
	}
	return app.Div().Class("tally").Body(
		app.Span().Class("about").Role("status").Text(text),
		app.A().ID("reset").Href("%s", addressOf(nil)).Hidden(len(l.query) == 0).Text("Reset"),
	)
}

func (l *runList) whyEmpty() string {
	switch {
	case l.listing.Total > 0:
		return "The list ends before this page."
	case len(l.query) > 0:
		return "No run matches."
	case l.Board:
		return "No runs yet. Those that are pushed to this server will be listed with their headline figures."
	default:
		return "No runs yet. Those started here or in a terminal, and those imported, will be listed with their headline figures."
	}
}

func (l *runList) pager() app.UI {
	offset, total := l.offset(), l.listing.Total
	to := func(id, text string, offset int, offered bool) app.UI {
		query := l.with("offset", "")
		if offset > 0 {
			query.Set("offset", strconv.Itoa(offset))
		}
		return app.A().ID("%s", id).Class("button").Href("%s", addressOf(query)).Hidden(!offered).Text(text)
	}
	return app.Nav().Class("pager").Aria("label", "Pages").Hidden(!l.loaded || offset == 0 && total <= pageLength).Body(
		to("previous", "← Previous", min(offset, total)-pageLength, offset > 0),
		app.Span().Class("about").Hidden(offset >= total).Textf("%d to %d of %d", offset+1, offset+len(l.listing.Runs), total),
		to("next", "Next →", offset+pageLength, offset < total-pageLength),
	)
}
