package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/gorilla/websocket"

	"github.com/flopdeck/flopdeck/backend/internal/store"
)

const (
	pingInterval = 20 * time.Second
	// stallLimit is how long a viewer may take to accept an event.
	stallLimit = 30 * time.Second
)

// upgrader leaves Origin to the guard, which knows the address before a proxy.
var upgrader = websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}

// live sends a run's events after a sequence number, each message a JSON array of them.
func (s *Server) live(w http.ResponseWriter, r *http.Request) error {
	after, err := strconv.Atoi(cmp.Or(r.URL.Query().Get("after"), "0"))
	if err != nil {
		return failure{http.StatusBadRequest, errors.New("after must be a sequence number")}
	}
	t, leave, err := s.tails.join(s.lifetime, s.Store, r.PathValue("id"))
	if err != nil {
		return err
	}
	defer leave()
	if conn, err := upgrader.Upgrade(w, r, nil); err == nil { // otherwise it has answered
		defer conn.Close()
		stream(conn, t, after)
	}
	return nil
}

// whileOpen returns a context that also ends when the viewer leaves, and whose end closes the connection.
func whileOpen(parent context.Context, conn *websocket.Conn) (context.Context, context.CancelFunc) {
	ctx, gone := context.WithCancel(parent)
	context.AfterFunc(ctx, func() { _ = conn.Close() }) // which also ends a write that is stuck
	conn.SetReadLimit(512)
	go func() { // a close is seen only by reading
		defer gone()
		for err := error(nil); err == nil; {
			_, _, err = conn.ReadMessage()
		}
	}()
	return ctx, gone
}

// stream returns when the viewer leaves or stalls, or the run is deleted.
// A viewer comes back with its last sequence number, and so misses nothing.
func stream(conn *websocket.Conn, t *tail, after int) {
	ctx, gone := whileOpen(t.alive, conn)
	defer gone()
	ping := time.NewTicker(pingInterval)
	defer ping.Stop()
	for {
		events, changed := t.since(after)
		if len(events) > 0 {
			if send(conn, events) != nil {
				return
			}
			after = events[len(events)-1].Seq
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-ping.C:
			if conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(stallLimit)) != nil {
				return
			}
		}
	}
}

// send writes one message straight from the shared events, so that a viewer costs neither an encoding nor a copy.
func send(conn *websocket.Conn, events []store.Encoded) error {
	message, err := conn.NextWriter(websocket.TextMessage)
	if err != nil {
		return err
	}
	separator := "["
	for _, e := range events {
		_ = conn.SetWriteDeadline(time.Now().Add(stallLimit)) // only stores the time
		_, _ = io.WriteString(message, separator)             // an error stays for the next write
		if _, err := message.Write(e.JSON); err != nil {
			return err
		}
		separator = ","
	}
	_, err = io.WriteString(message, "]")
	return errors.Join(err, message.Close())
}
