package ui

import "github.com/maxence-charriere/go-app/v10/pkg/app"

// Field puts a control between its label and its explanation.
func Field(label, about string, control app.UI) app.UI {
	return app.Label().Class("field").Body(app.Span().Class("label").Text(label), control, app.Span().Class("about").Text(about))
}

// FormText returns what a form's control holds, and nothing if there is no such control or it is disabled.
func FormText(form app.Value, name string) string {
	if value := app.Window().Get("FormData").New(form).Call("get", name); value.Truthy() {
		return value.String()
	}
	return ""
}

// Focus keeps a keyboard's place when the control that had it goes away: it moves to a selector's match after the next render.
// The context must be that of a component which stays, as go-app drops what a removed control deferred.
func Focus(ctx app.Context, selector string) {
	ctx.Defer(func(app.Context) {
		if target := app.Window().Get("document").Call("querySelector", selector); target.Truthy() {
			target.Call("focus")
		}
	})
}
