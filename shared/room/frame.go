package room

import "encoding/binary"

// A frame is a binary message from one rank to another. It starts with an envelope: the number of the run,
// and a rank. That is the receiver on the way to the server, which puts the sender in its place.
const (
	EnvelopeSize = 4
	// LargestMessage bounds all that a student sends, frames and reports alike.
	LargestMessage = 64 << 10
	// FrameCost is charged for each frame beside its length, so that a window bounds their number too.
	FrameCost = 256
	// InboxBudget bounds what all ranks together have under way to one.
	InboxBudget = 2 << 20

	largestWindow = 256 << 10
)

// Window returns the cost of the frames that one of so many ranks may have under way to another.
func Window(ranks int) int { return min(InboxBudget/ranks, largestWindow) }

// Envelope leads a frame.
type Envelope struct{ Run, Peer uint16 }

// Put writes e at the start of a frame.
func (e Envelope) Put(frame []byte) {
	binary.LittleEndian.PutUint16(frame, e.Run)
	binary.LittleEndian.PutUint16(frame[2:], e.Peer)
}

// ReadEnvelope is the inverse of [Envelope.Put].
func ReadEnvelope(frame []byte) Envelope {
	return Envelope{binary.LittleEndian.Uint16(frame), binary.LittleEndian.Uint16(frame[2:])}
}
