package ui

import (
	"context"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// Poll calls a function again and again. A component starts it when it is mounted, and stops it when it is dismounted.
type Poll struct{ stop context.CancelFunc }

// Start calls fetch at once, and then after each pause unless the tab is hidden. Fetch may block.
func (p *Poll) Start(ctx app.Context, pause time.Duration, fetch func()) {
	var mounted context.Context
	mounted, p.stop = context.WithCancel(ctx)
	ctx.Async(func() {
		for first := true; mounted.Err() == nil; first = false {
			if first || !app.Window().Get("document").Get("hidden").Bool() {
				fetch()
			}
			time.Sleep(pause)
		}
	})
}

// Stop may be called before Start.
func (p *Poll) Stop() {
	if p.stop != nil {
		p.stop()
	}
}
