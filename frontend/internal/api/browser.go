package api

import (
	"encoding/json"
	"errors"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

// TakeEmbeddedResult returns the result that the document was pre-rendered from.
// It returns nil if there is none or it was taken before, as a later page shows another run.
func TakeEmbeddedResult() *shared.Result { return TakeEmbedded[shared.Result]("result") }

// TakeEmbedded is [TakeEmbeddedResult] for the JSON in the element with an ID.
func TakeEmbedded[T any](id string) (content *T) {
	element := app.Window().GetElementByID(id)
	if !element.Truthy() {
		return nil
	}
	element.Call("remove")
	if json.Unmarshal([]byte(element.Get("textContent").String()), &content) != nil {
		return nil
	}
	return content
}

// ReadFile returns the bytes of a File that the user picked, whatever their encoding.
func ReadFile(file app.Value) ([]byte, error) {
	buffer, err := await(file.Call("arrayBuffer"))
	if err != nil {
		return nil, err
	}
	content := make([]byte, buffer.Get("byteLength").Int())
	app.CopyBytesToGo(content, app.Window().Get("Uint8Array").New(buffer))
	return content, nil
}

// await blocks until a JavaScript promise settles.
func await(promise app.Value) (value app.Value, err error) {
	settled := make(chan struct{})
	fulfil := callback(func(v app.Value) { value = v; close(settled) })
	defer fulfil.Release()
	reject := callback(func(v app.Value) { err = errors.New(v.Get("message").String()); close(settled) })
	defer reject.Release()
	promise.Call("then", fulfil, reject)
	<-settled
	return value, err
}

// callback wraps f, which must not block, as a JavaScript function of one argument.
func callback(f func(app.Value)) app.Func {
	return app.FuncOf(func(_ app.Value, args []app.Value) any {
		f(args[0])
		return nil
	})
}

// PublicURL returns the server's address for links that leave this browser.
func PublicURL() string {
	return app.Window().Get("document").Call("querySelector", `meta[name="public-url"]`).Get("content").String()
}

// CopyText puts text on the clipboard, and reports whether the browser allowed it. It belongs in an event handler.
// It copies a selection, because a page that came over plain HTTP has no navigator.clipboard.
func CopyText(text string) bool {
	document := app.Window().Get("document")
	focused, field := document.Get("activeElement"), document.Call("createElement", "textarea")
	field.Set("value", text)
	field.Set("readOnly", true) // or a phone would show its keyboard
	field.Set("className", "unseen")
	document.Get("body").Call("append", field)
	field.Call("select")
	field.Call("setSelectionRange", 0, len(text))
	copied := document.Call("execCommand", "copy").Bool()
	field.Call("remove")
	focused.Call("focus")
	return copied
}
