// Package tokens lets the owner issue and revoke the links that others use.
package tokens

import (
	"fmt"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
	"github.com/flopdeck/flopdeck/frontend/internal/ui"
	"github.com/flopdeck/flopdeck/shared"
)

// Panel issues and revokes the links for a team or a class, or else those for agents.
type Panel struct {
	app.Compo
	Joining bool
	ctx     app.Context
	tokens  []shared.Token
	// copied is the link that was last put on the clipboard.
	copied string
	err    error
}

// OnMount implements [app.Mounter].
func (p *Panel) OnMount(ctx app.Context) {
	p.ctx = ctx
	p.change(func() error { return nil })
}

// change makes a call, and then shows the tokens as the server has them.
func (p *Panel) change(call func() error) {
	p.ctx.Async(func() {
		refusal := call()
		tokens, err := api.Tokens()
		tokens = slices.DeleteFunc(tokens, func(t shared.Token) bool { return (t.Scope == shared.JoinScope) != p.Joining })
		p.ctx.Dispatch(func(app.Context) {
			if p.err = err; err == nil {
				p.tokens, p.err = tokens, refusal
			}
		})
	})
}

// Render implements [app.Composer].
func (p *Panel) Render() app.UI {
	var link string
	if len(p.tokens) > 0 {
		link = p.tokens[0].Link
	}
	title, about := "Collect runs from others", "An upload link lets its holder push runs here, and nothing else. A board link shows those runs, and none of yours."
	buttons := []app.UI{issueButton(shared.UploadScope), issueButton(shared.BoardScope)}
	if p.Joining {
		title, buttons = "Add a machine", []app.UI{issueButton(shared.JoinScope)}
		about = "Put this version of flopdeck on it, and paste the command of a join link there. One link serves any number of machines, and allows nothing but joining."
	}
	return app.Section().ID("sharing").Class("card stack").Body(
		app.Div().Body(
			app.H2().Text(title),
			app.P().Class("about").Text(about),
		),
		app.Ul().Class("tokens").Body(app.Range(p.tokens).Slice(func(i int) app.UI { return p.row(p.tokens[i]) })),
		ui.Unreachable(link),
		app.Form().Class("stack").OnSubmit(p.issue).Body(
			ui.Field("Name of a new link", "", app.Input().Type("text").Name("token-name").Placeholder("optional, such as room 12").MaxLength(60)),
			app.Div().Class("actions").Body(buttons...),
		),
		ui.Failure(p.err),
	)
}

func issueButton(scope shared.Scope) app.UI {
	return app.Button().Type("submit").Value(string(scope)).Textf("Issue %s link", scope)
}

func (p *Panel) row(t shared.Token) app.UI {
	use, copyText := "flopdeck push ID --to 'LINK'", "Copy"
	var shown app.UI = app.Input().Type("text").ReadOnly(true).Aria("label", "Link of "+t.Name).Value(t.Link)
	switch t.Scope {
	case shared.BoardScope:
		use = "opens in a browser"
	case shared.JoinScope:
		use, shown = "revoking drops its agents", app.Code().Text(t.JoinCommand())
	}
	if t.Link == p.copied {
		copyText = "Copied"
	}
	// go-app keeps a handler whose function and scope are the same, and with it the token of the row that stood here before.
	scope := app.EventScope(t.Secret)
	return app.Li().Body(
		app.Div().Class("token-line").Body(
			app.Strong().Text(t.Name),
			app.Span().Class("badge").Text(string(t.Scope)),
			app.Span().Class("about").Text(ui.Date(t.Created)),
		),
		shown,
		app.Div().Class("actions").Body(
			app.Button().Text(copyText).OnClick(func(app.Context, app.Event) { p.copy(t) }, scope),
			app.Button().Class("danger").Text("Revoke").OnClick(func(app.Context, app.Event) { p.revoke(t) }, scope),
			app.Span().Class("about").Text(use),
		),
	)
}

func (p *Panel) issue(ctx app.Context, e app.Event) {
	e.PreventDefault()
	form := ctx.JSSrc()
	scope, name := shared.Scope(e.Get("submitter").Get("value").String()), ui.FormText(form, "token-name")
	p.change(func() error {
		err := api.Issue(scope, name)
		if err == nil {
			form.Call("reset")
		}
		return err
	})
}

func (p *Panel) copy(t shared.Token) {
	text := t.Link
	if t.Scope == shared.JoinScope {
		text = t.JoinCommand()
	}
	if api.CopyText(text) {
		p.copied = t.Link
	}
}

func (p *Panel) revoke(t shared.Token) {
	if app.Window().Call("confirm", fmt.Sprintf("Revoke “%s”? Its link stops working for everybody who has it.", t.Name)).Bool() {
		p.change(func() error { return api.Revoke(t.Name) })
	}
}
