package natslink

import (
	"bytes"
	"encoding/binary"
	"math"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

type recorder struct {
	peers   []int
	payload []byte
}

func (*recorder) Destination(int, transport.Header, int) []byte { return nil }

func (r *recorder) Deliver(peer int, _ transport.Header, payload []byte) {
	r.peers, r.payload = append(r.peers, peer), payload
}

// A message is taken only if it is the next from a rank of the run, and acknowledges no more than was sent.
func FuzzEnvelope(f *testing.F) {
	const ranks, next, inFlight, start = 3, 5, 1000, envelopeSize + transport.HeaderSize
	for _, envelope := range [][3]uint32{{1, next, 0}, {2, next, inFlight}, {2, next, inFlight + 1}, {1, next + 1, 0}, {ranks, next, 0}, {math.MaxUint32, next, 0}} {
		message, _ := binary.Append(nil, binary.LittleEndian, envelope)
		message = append(message, "a header of 16 B, and a payload"...)
		for _, length := range []int{0, 3, envelopeSize, envelopeSize + 1, start, len(message)} {
			f.Add(message[:length])
		}
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		// The window is too wide for an acknowledgement to fall due, so no server is needed.
		receiver, sink := &Transport{window: math.MaxInt}, &recorder{}
		for range ranks {
			receiver.links = append(receiver.links, link{Transport: receiver, received: next, inFlight: inFlight})
		}
		var envelope [3]uint32
		_, _ = binary.Decode(message, binary.LittleEndian, &envelope) // a short one is unsound by its length
		sound := (len(message) == envelopeSize || len(message) >= start) && envelope[0] < ranks && envelope[1] == next && envelope[2] <= inFlight

		if err := receiver.take(message, sink); (err == nil) != sound {
			t.Fatalf("got error %v for a message that is sound: %t", err, sound)
		}
		if isFrame := sound && len(message) >= start; isFrame != (len(sink.peers) == 1) {
			t.Errorf("%d frames were delivered", len(sink.peers))
		} else if isFrame && (sink.peers[0] != int(envelope[0]) || !bytes.Equal(sink.payload, message[start:])) {
			t.Errorf("delivered %q from %d", sink.payload, sink.peers[0])
		}
	})
}
