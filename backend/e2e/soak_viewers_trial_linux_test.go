//go:build trial

package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/flopdeck/flopdeck/shared"
)

// soakVisit is a viewer who comes some time after a run was submitted.
type soakVisit struct {
	manner      viewerManner
	path        string
	after, stay time.Duration
}

type viewerManner string

const (
	readsPage     viewerManner = "pages and exports read"
	dropsRequest  viewerManner = "requests broken off"
	leavesInTime  viewerManner = "websockets closed"
	resetsSocket  viewerManner = "websockets reset"
	freezesSocket viewerManner = "websockets left open and unread"
)

func drawVisit(random *rand.Rand) soakVisit {
	v := soakVisit{
		manner: oneOf(random, readsPage, readsPage, dropsRequest, dropsRequest, leavesInTime, resetsSocket, freezesSocket),
		path:   oneOf(random, "/api/runs/ID/live", "/api/runs/ID/live", "/api/runs/ID/slide"),
		after:  time.Duration(random.IntN(1500)) * time.Millisecond, stay: time.Duration(random.IntN(500)) * time.Millisecond,
	}
	if v.manner == readsPage || v.manner == dropsRequest {
		v.path = oneOf(random, "/runs/ID", "/runs/ID", "/", "/compare?runs=ID,ID", "/api/list", "/api/history", "/api/runs/ID", "/api/runs/ID?format=html", "/api/runs/ID?format=csv")
	}
	return v
}

func (v soakVisit) pay(s *soak, id string) error {
	time.Sleep(v.after)
	s.count("viewers: " + string(v.manner))
	path := strings.ReplaceAll(v.path, "ID", id)
	switch v.manner {
	case readsPage:
		return s.ask("GET "+path, nil, nil)
	case dropsRequest:
		return s.breakOff(path, v.stay/100) // so soon that the store is often at work on it
	}
	conn, _, err := s.dial(path)
	if err != nil {
		return err
	}
	if v.manner == freezesSocket {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.frozen = append(s.frozen, conn)
		return nil
	}
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(v.stay))
	for err == nil {
		_, _, err = conn.ReadMessage()
	}
	if v.manner == resetsSocket {
		return conn.NetConn().(*net.TCPConn).SetLinger(0)
	}
	_ = conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseGoingAway, "")) // the server may have been killed
	return nil
}

func (s *soak) breakOff(path string, after time.Duration) error {
	s.life.RLock()
	defer s.life.RUnlock()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n", path, s.token)
	time.Sleep(after)
	return err
}

// dial also returns how often the server had been killed by then.
func (s *soak) dial(path string) (conn *websocket.Conn, restarts int, err error) {
	s.life.RLock()
	defer s.life.RUnlock()
	conn, response, err := (&websocket.Dialer{HandshakeTimeout: soakPatience}).Dial("ws"+strings.TrimPrefix(s.url, "http")+path, nil)
	if response != nil {
		defer response.Body.Close()
		if answer, _ := io.ReadAll(response.Body); err != nil {
			err = fmt.Errorf("GET %s: %s %s", path, response.Status, answer)
		}
	}
	return conn, s.restarts, err
}

func (s *soak) hangUpFrozen() {
	for _, conn := range s.frozen {
		_ = conn.Close()
	}
	s.frozen = nil
}

// witness folds a run's events into r until enough holds, and notes the sections. As a page does, it comes back after a restart.
func (s *soak) witness(id string, r *shared.Result, enough func() bool) error {
	return s.followRun(id, r, enough, func(name string, section json.RawMessage) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.seen[id] == nil {
			s.seen[id] = map[string]json.RawMessage{}
		}
		s.seen[id][name] = section
	})
}

func (s *soak) followRun(id string, r *shared.Result, enough func() bool, note func(name string, section json.RawMessage)) error {
	deadline := time.Now().Add(soakPatience)
	for {
		conn, restarts, err := s.dial(fmt.Sprintf("/api/runs/%s/live?after=%d", id, r.Seq))
		if err != nil {
			return err
		}
		_ = conn.SetReadDeadline(deadline)
		for err == nil && !enough() {
			var events []shared.Event
			err = conn.ReadJSON(&events)
			for _, e := range events {
				if r.Apply(e); e.Section != nil {
					encoded, _ := json.Marshal(e.Section)
					note(e.Section.Name, encoded)
				}
			}
		}
		if _ = conn.Close(); err == nil || s.restartsSoFar() == restarts {
			return err
		}
	}
}

// expectNothingLost kills the server once more, and holds what the next one has against all that viewers saw.
func (s *soak) expectNothingLost() {
	if err := s.killServer(); err != nil {
		s.t.Fatal(err)
	}
	for id, sections := range s.seen {
		var replayed, stored shared.Result
		kept := map[string]json.RawMessage{}
		err := s.followRun(id, &replayed, func() bool { return replayed.Status.Ended() }, func(name string, section json.RawMessage) { kept[name] = section })
		if err := errors.Join(err, s.ask("GET /api/runs/"+id, nil, &stored)); err != nil {
			s.t.Fatalf("run %s: %v", id, err)
		}
		for name, section := range sections {
			if shown := stored.Section(name); !bytes.Equal(kept[name], section) || shown == nil || !shown.Done() {
				s.t.Errorf("run %s, which is %s, has lost or changed its section %s", id, stored.Status, name)
			}
			s.tally["sections: seen, and found again"]++
			if stored.Status != shared.Finished {
				s.tally["sections: of those, in runs that were cut short"]++
			}
		}
	}
	if len(s.seen) == 0 {
		s.t.Error("no viewer has seen a section")
	}
}
