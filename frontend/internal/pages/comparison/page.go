// Package comparison shows runs side by side. It needs no script: every choice is a link.
package comparison

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/compare"
)

// Comparison is what a link to the comparison page comes to. What is wrong with the link is said, and the rest is compared.
type Comparison struct {
	query    compare.Query
	compared *compare.Comparison
	problems []string
}

// New reads the runs of a query. The error is the first that it shows.
func New(values url.Values, result func(id string) (*shared.Result, error)) (*Comparison, error) {
	asked, first := compare.ParseQuery(values)
	c := &Comparison{query: asked}
	if first != nil {
		c.problems = []string{"Not everything that was asked for is shown: " + first.Error() + "."}
	}
	var results []*shared.Result
	for _, id := range asked.Runs {
		r, err := result(id)
		if err == nil {
			results = append(results, r)
			continue
		}
		if c.query = c.query.Without(id); first == nil {
			first = err
		}
		if errors.Is(err, fs.ErrNotExist) {
			err = errors.New("this server has no such run. It may have been deleted, or be kept on another server")
		}
		c.problems = append(c.problems, fmt.Sprintf("Run %s is left out: %v.", id, err))
	}
	if results != nil {
		c.compared = compare.New(results, c.query.BaselineIndex())
	}
	return c, first
}

// Title returns the title of the page.
func (c *Comparison) Title() string {
	if c.compared == nil || len(c.compared.Runs) < 2 {
		return "Compare runs · flopdeck"
	}
	var titles []string
	for _, r := range c.compared.Runs {
		titles = append(titles, r.Title)
	}
	return strings.Join(titles, " versus ") + " · flopdeck"
}

// Preview returns the first ratios of headline scores, for a chat to show under the link.
func (c *Comparison) Preview() string {
	const most = 6
	if c.compared == nil {
		return ""
	}
	var ratios []string
	for _, g := range c.compared.Groups {
		for _, s := range g.Scores {
			for i, cell := range s.Measured {
				if s.Headline && cell.Ratio > 0 && len(ratios) < most {
					ratios = append(ratios, fmt.Sprintf("%s of %s: %s", s.Label, c.compared.Runs[i].Letter, cell.Verdict()))
				}
			}
		}
	}
	return strings.Join(ratios, " · ")
}

// Page returns the whole page.
func (c *Comparison) Page() app.UI {
	return ui.Layout(append(
		[]app.UI{ui.Head("Compare runs", ""), ui.Notice("bad", strings.Join(c.problems, "\n"))}, cards(c.compared, c.query)...,
	)...)
}

// Live returns the page for a link that is followed inside the live dashboard. Opened afresh, the page is pre-rendered and needs no wasm.
func Live() app.Composer { return &comparePage{} }

type comparePage struct {
	app.Compo
	query      string
	comparison *Comparison
}

func (p *comparePage) OnNav(ctx app.Context) {
	address := app.Window().URL()
	p.query = address.RawQuery
	ctx.Async(func() {
		c, _ := New(address.Query(), api.Result) // the page shows the error
		ctx.Dispatch(func(app.Context) {
			if p.query != address.RawQuery {
				return
			}
			if p.comparison == nil {
				app.Window().Call("scrollTo", 0, 0)
			}
			p.comparison = c
			ui.SetTitle(c.Title())
		})
	})
}

func (p *comparePage) Render() app.UI {
	if p.comparison == nil {
		return ui.Layout(app.P().Class("empty").Text("Loading the runs…"))
	}
	return p.comparison.Page()
}
