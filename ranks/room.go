package ranks

import (
	"github.com/flopdeck/flopdeck/ranks/internal/student"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/relay"
	"github.com/flopdeck/flopdeck/shared/room"
)

// WorkInRoom does what a student's browser does, without one. It sends frames and takes those of the inbox,
// until it has made its last report or the inbox is closed.
func WorkInRoom(job room.Job, send func(frame []byte) error, inbox <-chan []byte, report func(room.Report)) {
	student.Run(job, relay.Socket{Send: send, Inbox: inbox}, report)
}
