package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/gorilla/websocket"
)

const (
	pingInterval = 20 * time.Second
	// stallLimit is how long a viewer may take to accept a message.
	stallLimit = 30 * time.Second
)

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
	if conn, err := (&websocket.Upgrader{}).Upgrade(w, r, nil); err == nil { // otherwise it has answered
		defer conn.Close()
		stream(s.lifetime, conn, t, after)
	}
	return nil
}

// stream returns when the viewer leaves or stalls. It comes back with its last sequence number, and so misses nothing.
func stream(ctx context.Context, conn *websocket.Conn, t *tail, after int) {
	ctx, gone := context.WithCancel(ctx)
	defer gone()
	conn.SetReadLimit(512)
	go func() { // a close is seen only by reading
		defer gone()
		for err := error(nil); err == nil; {
			_, _, err = conn.ReadMessage()
		}
	}()
	ping := time.NewTicker(pingInterval)
	defer ping.Stop()
	for {
		events, changed := t.since(after)
		if len(events) > 0 {
			if conn.SetWriteDeadline(time.Now().Add(stallLimit)) != nil || conn.WriteJSON(events) != nil {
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
