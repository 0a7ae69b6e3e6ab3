// Package agent lets hosts join a server and wait there for runs. [Agent] is a host's side, and [Hub] the server's.
//
// The websocket between them carries invitations and nothing of a run itself. An agent answers
// one with [launch.Keep], so the only program that a server can make it start is its own.
package agent

import (
	"encoding/json"
	"errors"
	"regexp"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/gorilla/websocket"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/shared"
)

// Path is where a server takes agents' websockets.
const Path = "/api/agents/join"

const (
	pingInterval = 2 * time.Second
	// mostSilence is longer than a run's own limit, so that a run's message, which knows more, comes first.
	mostSilence = 12 * time.Second
	// mostFromAgent and mostFromServer are bytes of a message. An invitation may hold certificates.
	mostFromAgent  = 64 << 10
	mostFromServer = 4 << 20
	mostInterfaces = 16
)

// validName has no bound on its length, which would take megabytes to compile in every rank.
var validName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN._-]*$`)

// CheckName returns an error if an agent cannot have that name.
func CheckName(name string) error {
	if !validName.MatchString(name) || utf8.RuneCountInString(name) > 64 {
		return errors.New("an agent's name has up to 64 letters, digits, dots, dashes and underscores, and begins with a letter or a digit")
	}
	return nil
}

// hello is an agent's first message. Every release must be able to read it of every other, except for Hardware.
type hello struct {
	Version string `json:"version"`
	Name    string `json:"name"`
	// Process is the same each time that one process connects, and Host for all processes of one host.
	Process  string          `json:"process"`
	Host     string          `json:"host"`
	Hardware json.RawMessage `json:"hardware"`
}

type hardware struct {
	System     shared.System      `json:"system"`
	Ranks      int                `json:"ranks"`
	Interfaces []shared.Interface `json:"interfaces"`
}

// welcome is the answer to hello.
type welcome struct {
	Version string `json:"version"`
	// Name is the agent's on this server. It is empty if there is a Refusal.
	Name    string `json:"name,omitempty"`
	Refusal string `json:"refusal,omitempty"`
}

// order starts the keeper with a number or, without an invitation, stops it.
type order struct {
	Keeper     int                `json:"keeper"`
	Invitation *launch.Invitation `json:"invitation,omitempty"`
	// Nearby means that the run's NATS server listens at any address of the server's host.
	Nearby bool `json:"nearby,omitempty"`
}

// ending tells the server that a keeper has ended.
type ending struct {
	Keeper int    `json:"keeper"`
	Error  string `json:"error,omitempty"`
}

// wire is a websocket that any goroutine may write to, and whose reading fails after [mostSilence].
type wire struct {
	*websocket.Conn
	writing sync.Mutex
}

func newWire(conn *websocket.Conn, mostBytes int64) *wire {
	w := &wire{Conn: conn}
	conn.SetReadLimit(mostBytes)
	w.heard()
	return w
}

func (w *wire) heard() { _ = w.SetReadDeadline(time.Now().Add(mostSilence)) } // a failure shows at the next read

// send closes the connection if it fails, so that its reader deals with that.
func (w *wire) send(message any) {
	w.writing.Lock()
	defer w.writing.Unlock()
	_ = w.SetWriteDeadline(time.Now().Add(mostSilence))
	if w.WriteJSON(message) != nil {
		_ = w.Close()
	}
}

// whyLost puts a reader's error into words.
func whyLost(err error) string {
	var timeout interface{ Timeout() bool }
	switch {
	case errors.As(err, &timeout) && timeout.Timeout():
		return "the connection was silent for " + mostSilence.String()
	case errors.Is(err, websocket.ErrReadLimit):
		return "a message was too long"
	}
	return "the connection was closed"
}
