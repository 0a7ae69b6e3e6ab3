package ui

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/frontend/internal/api"
)

// Fetch makes a call to the server without blocking the page, and hands the answer to a function that may change the component.
func Fetch[T any](ctx app.Context, call func() (T, error), then func(T, error)) {
	ctx.Async(func() {
		answer, err := call()
		ctx.Dispatch(func(app.Context) { then(answer, err) })
	})
}

// Send is [Fetch] for a call that answers only whether it worked.
func Send(ctx app.Context, call func() error, then func(error)) {
	ctx.Async(func() {
		err := call()
		ctx.Dispatch(func(app.Context) { then(err) })
	})
}

// AskIfOwner takes up a token in the page's address, and notes whether the browser's token is the owner's.
func AskIfOwner(ctx app.Context, owner *bool) {
	api.AdoptToken()
	ctx.Async(func() {
		is := api.IsOwner()
		ctx.Dispatch(func(app.Context) { *owner = is })
	})
}
