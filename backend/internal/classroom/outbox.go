package classroom

import (
	"sync"

	"github.com/gorilla/websocket"

	"github.com/flopdeck/flopdeck/shared/room"
)

// acknowledgements is the room beside a window for the frames that only acknowledge, of which two can be under way.
const acknowledgements = 4 * room.FrameCost

var emptyNotice = []byte("{}")

// outbox holds what waits for one student: the latest notice, and a window of frames from each rank.
// Only next blocks.
type outbox struct {
	wake chan struct{}

	mu       sync.Mutex
	notice   []byte
	frames   [][]byte
	costs    [room.MostStudents]int // of the frames, by sender
	closed   bool
	farewell string
}

func (o *outbox) change(do func()) {
	o.mu.Lock()
	if !o.closed {
		do()
	}
	o.mu.Unlock()
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

func (o *outbox) setNotice(notice []byte) { o.change(func() { o.notice = notice }) }

// prompt makes sure that the student gets a notice to answer.
func (o *outbox) prompt() {
	o.change(func() {
		if o.notice == nil {
			o.notice = emptyNotice
		}
	})
}

// addFrame reports false if the sender has gone beyond its window, which a slow receiver cannot bring about.
func (o *outbox) addFrame(frame []byte, window int) (fits bool) {
	fits = true
	o.change(func() {
		sender := room.ReadEnvelope(frame).Peer
		cost := o.costs[sender] + room.FrameCost + len(frame)
		if fits = cost <= window+acknowledgements; fits {
			o.frames, o.costs[sender] = append(o.frames, frame), cost
		}
	})
	return fits
}

func (o *outbox) dropFrames() { o.change(func() { o.frames, o.costs = nil, [room.MostStudents]int{} }) }

func (o *outbox) close(farewell string) {
	o.change(func() { o.closed, o.farewell, o.notice, o.frames = true, farewell, nil, nil })
}

// next waits for a message. A notice goes first, so that a run's frames never come before the news of its start.
func (o *outbox) next() (kind int, message []byte) {
	for {
		if kind, message = o.take(); kind != 0 {
			return kind, message
		}
		<-o.wake
	}
}

func (o *outbox) take() (kind int, message []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.closed:
		return websocket.CloseMessage, []byte(o.farewell)
	case o.notice != nil:
		message, o.notice = o.notice, nil
		return websocket.TextMessage, message
	case len(o.frames) > 0:
		message, o.frames[0] = o.frames[0], nil
		o.frames = o.frames[1:]
		o.costs[room.ReadEnvelope(message).Peer] -= room.FrameCost + len(message)
		return websocket.BinaryMessage, message
	}
	return 0, nil
}
