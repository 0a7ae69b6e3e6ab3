package classroom

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/room"
)

const (
	// dismissal is the code of a close whose text a page shows.
	dismissal = 4000
	// farewellTime is how long a student has to read that text.
	farewellTime = time.Second
)

type student struct {
	room.Student
	outbox outbox
}

// departure is why a student is out, as the board names it and as the student is told.
type departure struct{ named, told string }

var (
	left       = departure{"left", ""}
	tabClosed  = departure{"closed the tab", ""}
	cutOff     = departure{"lost the connection", ""}
	silent     = departure{"fell silent", ""} // its page takes that for a lost connection, and may come back
	removed    = departure{"was removed", "The lecturer has removed you from the room."}
	roomClosed = departure{"", "The room is closed. Thank you for computing."}
	tooLarge   = departure{"sent a message that is too large", "Your device sent a message that is too large."}
	flooded    = departure{"sent more than its share", "Your device sent more than its share."}
	nonsense   = departure{"sent something that cannot be right", "Your device sent something that cannot be right."}
)

// Serve keeps a student in the room for as long as the websocket lasts, or tells them why they cannot join.
func (r *Room) Serve(conn *websocket.Conn, name string) {
	defer conn.Close()
	conn.SetReadLimit(room.LargestMessage)
	s := &student{outbox: outbox{wake: make(chan struct{}, 1)}}
	if why := r.admit(s, name); why != "" {
		s.outbox.close(why)
	}
	written := make(chan struct{})
	listening, stop := context.WithCancel(context.Background())
	go func() {
		defer close(written)
		defer stop()
		s.write(conn, r.hub.config.Silence)
		// A close with unread data would reset the connection, and the farewell might be lost.
		time.AfterFunc(farewellTime, func() { _ = conn.Close() })
	}()
	why := r.listen(listening, s, conn)
	r.mu.Lock()
	r.dismiss(s, why)
	r.mu.Unlock()
	<-written
}

// admit returns why a student cannot join, if there is a reason.
func (r *Room) admit(s *student, name string) (refused string) {
	name = tidyName(name)
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.closed:
		return roomClosed.told
	case name == "" || utf8.RuneCountInString(name) > room.LongestName:
		return fmt.Sprintf("A name must have from 1 to %d characters.", room.LongestName)
	case len(r.students) == room.MostStudents:
		return fmt.Sprintf("The room is full: it holds %d students.", room.MostStudents)
	}
	r.joined++
	s.ID, s.Name = r.joined, name
	for n := 2; slices.ContainsFunc(r.students, func(other *student) bool { return other.Name == s.Name }); n++ {
		s.Name = fmt.Sprintf("%s (%d)", name, n)
	}
	r.students, r.changed = append(r.students, s), true
	return ""
}

// tidyName returns one line without the marks that would hide a name or turn the text around it.
func tidyName(name string) string {
	const joiner = '\u200d' // within emoji, and in some scripts
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) && r != joiner {
			return -1
		}
		return r
	}, shared.Printable(name))
	return strings.Trim(strings.Join(strings.Fields(name), " "), " "+string(joiner))
}

// listen returns when the connection ends. It reads no faster than the limits allow, so a flood waits at its source.
func (r *Room) listen(ctx context.Context, s *student, conn *websocket.Conn) departure {
	limits := r.hub.config.Limits
	messages, bytes := rate.NewLimiter(rate.Limit(limits.Messages), limits.Messages), rate.NewLimiter(rate.Limit(limits.Bytes), limits.Bytes)
	charge := func(size int) error { return errors.Join(messages.Wait(ctx), bytes.WaitN(ctx, size)) }
	control := func(payload string) error { return charge(len(payload)) } // a browser's page can send none
	conn.SetPingHandler(control)
	conn.SetPongHandler(control)
	for {
		_ = conn.SetReadDeadline(time.Now().Add(limits.Silence)) // a failure shows in the read
		kind, message, err := conn.ReadMessage()
		if err != nil {
			return departureFor(err)
		}
		switch {
		case charge(len(message)) != nil: // the writer has ended, and the connection soon will
		case kind == websocket.BinaryMessage:
			r.relay(s, message)
		default:
			r.hear(s, message)
		}
	}
}

func departureFor(err error) departure {
	failure, ofNetwork := errors.AsType[net.Error](err)
	switch {
	case websocket.IsCloseError(err, websocket.CloseNormalClosure):
		return left
	case websocket.IsCloseError(err, websocket.CloseGoingAway):
		return tabClosed
	case errors.Is(err, websocket.ErrReadLimit):
		return tooLarge
	case ofNetwork && failure.Timeout():
		return silent
	}
	return cutOff
}

// relay passes a frame on with its sender's rank. One that belongs to no run under way is late, and dropped.
func (r *Room) relay(s *student, frame []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(frame) < room.EnvelopeSize {
		r.dismiss(s, nonsense)
		return
	}
	rank, member := r.rankOf(s)
	envelope := room.ReadEnvelope(frame)
	if !member || envelope.Run != uint16(r.run.Number) {
		return
	}
	if int(envelope.Peer) >= len(r.run.members) {
		r.dismiss(s, nonsense)
		return
	}
	room.Envelope{Run: envelope.Run, Peer: uint16(rank)}.Put(frame)
	if !r.run.members[envelope.Peer].outbox.addFrame(frame, room.Window(len(r.run.members))) {
		r.dismiss(s, flooded)
	}
}

// write sends what the outbox gets, until that is closed or the student stops reading.
func (s *student) write(conn *websocket.Conn, patience time.Duration) {
	if s.ID != 0 {
		_ = conn.SetWriteDeadline(time.Now().Add(patience)) // only stores the time
		welcome, _ := json.Marshal(room.Notice{You: s.ID})
		_ = conn.WriteMessage(websocket.TextMessage, welcome) // an error stays for the next write
	}
	for {
		kind, message := s.outbox.next()
		if kind == websocket.CloseMessage {
			_ = conn.WriteControl(kind, websocket.FormatCloseMessage(dismissal, string(message)), time.Now().Add(farewellTime))
			return
		}
		_ = conn.SetWriteDeadline(time.Now().Add(patience))
		if conn.WriteMessage(kind, message) != nil {
			return
		}
	}
}
