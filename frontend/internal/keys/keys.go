// Package keys lets a page be driven from the keyboard without taking keys from its controls.
package keys

import "github.com/maxence-charriere/go-app/v10/pkg/app"

// Actions holds what each key does, by its name in a KeyboardEvent.
type Actions map[string]func(app.Context)

// Listen serves the keys that are pressed within target, until stop is called.
func Listen(ctx app.Context, target app.Value, actions Actions) (stop func()) {
	listener := app.FuncOf(func(_ app.Value, args []app.Value) any {
		event := args[0]
		if act := actions[event.Get("key").String()]; act != nil && !taken(event) {
			event.Call("preventDefault")
			ctx.Dispatch(act)
		}
		return nil
	})
	target.Call("addEventListener", "keydown", listener)
	return func() {
		target.Call("removeEventListener", "keydown", listener)
		listener.Release()
	}
}

// taken reports whether a key is the browser's, or that of the control that has the focus.
func taken(event app.Value) bool {
	if event.Get("ctrlKey").Bool() || event.Get("metaKey").Bool() || event.Get("altKey").Bool() || event.Get("defaultPrevented").Bool() {
		return true
	}
	controls := "textarea, input:not([type=range])" // a select is left its up and down arrows, which nothing here uses
	if event.Get("key").String() == " " {
		controls += ", button, summary"
	}
	return event.Get("target").Call("closest", controls).Truthy()
}

// Release gives up the focus after a click by mouse or finger, so that the next key is not the control's.
// The focus goes to the nearest element around it that takes keys.
func Release(ctx app.Context, e app.Event) {
	if e.Get("detail").Int() == 0 {
		return
	}
	ctx.JSSrc().Call("blur")
	if around := ctx.JSSrc().Call("closest", "[tabindex]"); around.Truthy() {
		around.Call("focus", map[string]any{"preventScroll": true})
	}
}
