package api

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"github.com/flopdeck/flopdeck/shared"
)

const (
	firstRetry   = 500 * time.Millisecond
	longestRetry = 10 * time.Second
)

// Feed follows a run over the websocket. Its functions must not block.
type Feed struct {
	Run string
	// After is the sequence number of the last event that is known.
	After int
	// Receive gets each batch of events, and Connected each change of the connection.
	Receive   func([]shared.Event)
	Connected func(bool)
}

// Follow delivers events until ctx ends. After a lost connection it resumes where it was.
func (f *Feed) Follow(ctx context.Context) {
	subscribe(ctx, func() string { return fmt.Sprintf("%s/live?after=%d", RunPath(f.Run), f.After) }, f.Connected, f.deliver)
}

// subscribe delivers the messages of a websocket until ctx ends, and connects again whenever it closes.
func subscribe(ctx context.Context, path func() string, connected func(bool), deliver func(string) error) {
	for retry := firstRetry; ; retry = min(2*retry, longestRetry) {
		if opened := listen(ctx, path(), connected, deliver); opened {
			retry = firstRetry
		}
		if ctx.Err() != nil {
			return
		}
		connected(false)
		select {
		case <-ctx.Done():
			return
		case <-time.After(retry):
		}
	}
}

// listen holds one connection until it closes, and reports whether it ever opened.
func listen(ctx context.Context, path string, connected func(bool), deliver func(string) error) (opened bool) {
	origin := strings.Replace(app.Window().Get("location").Get("origin").String(), "http", "ws", 1)
	socket := app.Window().Get("WebSocket").New(origin + path)
	closed := make(chan struct{})
	for name, handle := range map[string]func(app.Value){
		"onopen":  func(app.Value) { opened = true; connected(true) },
		"onclose": func(app.Value) { close(closed) },
		"onmessage": func(message app.Value) {
			if deliver(message.Get("data").String()) != nil {
				socket.Call("close") // going on would skip these events for good
			}
		},
	} {
		handler := callback(handle)
		socket.Set(name, handler)
		defer handler.Release()
		defer socket.Set(name, nil)
	}
	select {
	case <-closed:
	case <-ctx.Done():
		socket.Call("close")
	}
	return opened
}

func (f *Feed) deliver(message string) error {
	var events []shared.Event
	if err := json.Unmarshal([]byte(message), &events); err != nil || len(events) == 0 {
		return err
	}
	f.After = max(f.After, events[len(events)-1].Seq)
	f.Receive(events)
	return nil
}
