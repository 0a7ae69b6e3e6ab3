package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"

	"github.com/gorilla/websocket"

	"github.com/flopdeck/flopdeck/backend/internal/store"
)

// live sends a run's events after a sequence number, each message a JSON array of them.
// A viewer who was dropped comes back with its last number, and so misses nothing.
func (s *Server) live(w http.ResponseWriter, r *http.Request) error {
	after, err := strconv.Atoi(cmp.Or(r.URL.Query().Get("after"), "0"))
	if err != nil {
		return failure{http.StatusBadRequest, errors.New("after must be a sequence number")}
	}
	return s.serveViewer(w, r, func(ctx context.Context, conn *websocket.Conn, t *tail) {
		for ctx.Err() == nil {
			events, changed := t.since(after)
			if len(events) > 0 {
				if send(conn, events) != nil {
					return
				}
				after = events[len(events)-1].Seq
			}
			select {
			case <-ctx.Done():
			case <-changed:
			}
		}
	})
}

// send writes one message straight from the shared events, so that a viewer costs neither an encoding nor a copy.
func send(conn *websocket.Conn, events []store.Encoded) error {
	message, err := conn.NextWriter(websocket.TextMessage)
	if err != nil {
		return err
	}
	separator := "["
	for _, e := range events {
		_, _ = io.WriteString(message, separator) // an error stays for the next write
		if _, err := message.Write(e.JSON); err != nil {
			return err
		}
		separator = ","
	}
	_, err = io.WriteString(message, "]")
	return errors.Join(err, message.Close())
}
