package server

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/gorilla/websocket"
)

// defaultStallLimit is how long a viewer may leave the pings unanswered, as one does that has stopped reading.
const defaultStallLimit = 30 * time.Second

// upgrader leaves Origin to the guard, which knows the address before a proxy.
var upgrader = websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}

// overWebsocket answers a request with a websocket, which lasts until serve returns.
func overWebsocket(w http.ResponseWriter, r *http.Request, serve func(*websocket.Conn)) error {
	if !websocket.IsWebSocketUpgrade(r) {
		return failure{http.StatusBadRequest, errors.New("this needs a websocket; a proxy must pass on the headers Upgrade and Connection")}
	}
	if conn, err := upgrader.Upgrade(w, r, nil); err == nil { // otherwise it has answered
		defer conn.Close()
		serve(conn)
	}
	return nil
}

// serveViewer is [overWebsocket] for somebody who only listens to the run of the request's path.
// The context of serve ends when the viewer leaves or falls silent, or the run is deleted.
func (s *Server) serveViewer(w http.ResponseWriter, r *http.Request, serve func(context.Context, *websocket.Conn, *tail)) error {
	t, leave, err := s.tails.join(s.lifetime, s.Store, r.PathValue("id"))
	if err != nil {
		return err
	}
	defer leave()
	return overWebsocket(w, r, func(conn *websocket.Conn) {
		ctx, gone := context.WithCancel(t.alive)
		defer gone()
		context.AfterFunc(ctx, func() { _ = conn.Close() }) // which also ends a write that is stuck
		go ping(ctx, conn, s.stallLimit/3)
		go func() {
			defer gone()
			awaitPongs(conn, s.stallLimit)
		}()
		serve(ctx, conn, t)
	})
}

func ping(ctx context.Context, conn *websocket.Conn, interval time.Duration) {
	for tick := time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			_ = conn.WriteControl(websocket.PingMessage, nil, time.Time{}) // the reader notices a missing answer
		}
	}
}

// awaitPongs returns when the connection ends, or none has come for so long. Writing alone would never
// find a viewer that is frozen, or gone behind a proxy, since its buffers take pings for years.
func awaitPongs(conn *websocket.Conn, limit time.Duration) {
	heard := func(string) error { return conn.SetReadDeadline(time.Now().Add(limit)) }
	conn.SetPongHandler(heard)
	conn.SetReadLimit(512)
	for err := heard(""); err == nil; {
		_, _, err = conn.ReadMessage()
	}
}
