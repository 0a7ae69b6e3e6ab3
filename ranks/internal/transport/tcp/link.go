//go:build linux || darwin

package tcp

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net"

	"golang.org/x/sys/unix"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

const (
	prefixSize = transport.HeaderSize + 4
	// stagingSize is how much is read before it is known where it belongs, and so copied twice.
	stagingSize = 16 << 10
)

type link struct {
	peer   int
	socket int
	closed bool

	prefix  [prefixSize]byte // of the frame being sent
	sent    int              // bytes of that frame that have left
	refused bool

	staging []byte // holds what has been read and not delivered
	// A frame that did not fit the staging buffer is read straight into its destination.
	header  transport.Header
	payload []byte
	filled  int
	spare   []byte // the destination of a payload that the sink has no buffer for
}

// newLink takes the socket away from Go's network poller, which would wake a thread for every packet.
func newLink(peer int, conn net.Conn) (*link, error) {
	raw, err := conn.(*net.TCPConn).SyscallConn()
	if err != nil {
		return nil, err
	}
	l := &link{peer: peer, staging: make([]byte, 0, stagingSize)}
	controlErr := raw.Control(func(fd uintptr) { l.socket, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	return l, errors.Join(controlErr, err)
}

// Send implements [transport.Link].
func (l *link) Send(h transport.Header, payload []byte) (bool, error) {
	if !l.refused {
		h.Put(l.prefix[:])
		binary.LittleEndian.PutUint32(l.prefix[transport.HeaderSize:], uint32(len(payload)))
	}
	inPrefix := min(l.sent, prefixSize)
	n, errno := sendParts(l.socket, l.prefix[inPrefix:], payload[l.sent-inPrefix:])
	if errno != 0 && !errno.Temporary() {
		return false, fmt.Errorf("sending to rank %d: %w", l.peer, errno)
	}
	l.sent += n
	if l.refused = l.sent < prefixSize+len(payload); l.refused {
		return false, nil
	}
	l.sent = 0
	return true, nil
}

// receive reads once, delivers the frames that this completes, and reports whether anything came.
func (l *link) receive(sink transport.Sink) (bool, error) {
	into := l.staging[len(l.staging):stagingSize]
	if l.payload != nil {
		into = l.payload[l.filled:]
	}
	n, errno := receiveInto(l.socket, into)
	switch {
	case errno.Temporary():
		return false, nil
	case n == 0:
		// The peer has finished or died. Its death is for the owner of the run to report.
		l.closed = true
		return false, nil
	case l.payload == nil:
		l.staging = l.staging[:len(l.staging)+n]
		return true, l.parse(sink)
	}
	if l.filled += n; l.filled == len(l.payload) {
		sink.Deliver(l.peer, l.header, l.payload)
		l.payload = nil
	}
	return true, nil
}

// parse delivers the whole frames in the staging buffer, and begins the one that is cut off.
func (l *link) parse(sink transport.Sink) error {
	rest := l.staging
	for len(rest) >= prefixSize {
		h, length := transport.ReadHeader(rest), int(binary.LittleEndian.Uint32(rest[transport.HeaderSize:]))
		if length > maxPayload {
			return fmt.Errorf("a frame claims %d bytes", length)
		}
		if rest = rest[prefixSize:]; length <= len(rest) {
			sink.Deliver(l.peer, h, rest[:length])
			rest = rest[length:]
			continue
		}
		if l.header, l.payload = h, sink.Destination(l.peer, h, length); l.payload == nil {
			if len(l.spare) < length {
				l.spare = make([]byte, max(length, eagerLimit))
			}
			l.payload = l.spare[:length]
		}
		l.filled, rest = copy(l.payload, rest), nil
	}
	l.staging = l.staging[:copy(l.staging, rest)]
	return nil
}
