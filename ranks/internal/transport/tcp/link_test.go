//go:build linux || darwin

package tcp

import (
	"bytes"
	"encoding/binary"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

func appendFrame(b []byte, h transport.Header, payload []byte) []byte {
	header := make([]byte, transport.HeaderSize)
	h.Put(header)
	return append(binary.LittleEndian.AppendUint32(append(b, header...), uint32(len(payload))), payload...)
}

// encoder writes the frames that it is given as they were on the wire. It has buffers for odd tags only.
type encoder struct{ frames []byte }

func (e *encoder) Destination(_ int, h transport.Header, length int) []byte {
	if h.Tag%2 == 0 {
		return nil
	}
	return make([]byte, length)
}

func (e *encoder) Deliver(_ int, h transport.Header, payload []byte) {
	e.frames = appendFrame(e.frames, h, payload)
}

// wholeFrames returns the frames with which a stream begins, and whether an oversized one follows.
func wholeFrames(stream []byte) (frames []byte, oversized bool) {
	end := 0
	for len(stream)-end >= prefixSize {
		length := int(binary.LittleEndian.Uint32(stream[end+transport.HeaderSize:]))
		if oversized = length > maxPayload; oversized || end+prefixSize+length > len(stream) {
			break
		}
		end += prefixSize + length
	}
	return stream[:end], oversized
}

// However a stream is cut into reads, its whole frames arrive and nothing else does.
func FuzzReceive(f *testing.F) {
	frames := func(lengths ...int) (stream []byte) {
		for tag, length := range lengths {
			stream = appendFrame(stream, transport.Header{Kind: 1, Tag: int32(tag)}, bytes.Repeat([]byte{byte(tag + 1)}, length))
		}
		return stream
	}
	short := frames(0, 1, 30, 0, 7)
	for _, piece := range []uint16{0, 18, 19, 4000} {
		f.Add(short, piece)
		f.Add(short[:len(short)-1], piece)
		f.Add(append(frames(3), bytes.Repeat([]byte{0xff}, 50)...), piece)
	}
	f.Add(frames(stagingSize, stagingSize+1, 7), uint16(4000))
	f.Fuzz(func(t *testing.T, stream []byte, piece uint16) {
		ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		if err != nil {
			t.Fatal(err)
		}
		defer unix.Close(ends[0])
		defer unix.Close(ends[1])
		if err := unix.SetNonblock(ends[0], true); err != nil {
			t.Fatal(err)
		}
		l, sink := &link{socket: ends[0], staging: make([]byte, 0, stagingSize)}, &encoder{}
		var refusal error
		for rest := stream; len(rest) > 0 && refusal == nil; {
			n, err := unix.Write(ends[1], rest[:min(len(rest), 1+int(piece%4096))])
			if err != nil {
				t.Fatal(err)
			}
			rest = rest[n:]
			for more := true; more && refusal == nil; {
				more, refusal = l.receive(sink)
			}
		}
		if want, oversized := wholeFrames(stream); !bytes.Equal(sink.frames, want) || oversized != (refusal != nil) {
			t.Errorf("%d bytes were delivered, with error %v; want %d, oversized %t", len(sink.frames), refusal, len(want), oversized)
		}
	})
}
