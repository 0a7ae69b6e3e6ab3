package shm

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"os"

	"golang.org/x/sys/unix"

	"github.com/flopdeck/flopdeck/ranks/internal/mem"
	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

// A link holds the ring that we write in the peer's inbox, and the one that it writes in ours.
type link struct {
	peer    int
	in, out ring
	bell    *doorbell
	refused bool // the last Send found no room
	pid     int
	direct  bool // the peer's memory can be read
	mapped  [2][]byte
}

// landmark is what a peer reads from our memory to learn whether it can, and that it has the right process.
var landmark = []byte(rand.Text())

// A greeting goes with the descriptors of an inbox and its doorbell.
type greeting struct {
	PID, LandmarkAt uint64
	Landmark        [16]byte
	Ancestry        ancestry
}

// connect trades inboxes and doorbells with a peer.
func (t *Transport) connect(peer int, conn net.Conn) (*link, error) {
	socket := conn.(*net.UnixConn)
	message, err := binary.Append(nil, binary.NativeEndian, greeting{uint64(os.Getpid()), uint64(mem.Address(landmark)), [16]byte(landmark), ownAncestry()})
	if err != nil {
		return nil, err
	}
	if _, _, err := socket.WriteMsgUnix(message, unix.UnixRights(t.inbox, t.bell.event), nil); err != nil {
		return nil, err
	}
	inbox, event, err := receiveGreeting(socket, message)
	if err != nil {
		return nil, fmt.Errorf("receiving the inbox of rank %d: %w", peer, err)
	}
	defer unix.Close(inbox)

	l := &link{peer: peer}
	if err := l.probe(socket, message); err != nil {
		return nil, errors.Join(err, unix.Close(event))
	}
	if l.bell, err = openDoorbell(inbox, event); err != nil {
		return nil, err
	}
	if l.mapped[0], err = mapShared(t.inbox, t.ringOffset(peer), t.ringSize); err != nil {
		return nil, err
	}
	if l.mapped[1], err = mapShared(inbox, t.ringOffset(t.rank), t.ringSize); err != nil {
		return nil, err
	}
	l.in, l.out = newRing(l.mapped[0], t.ringData), newRing(l.mapped[1], t.ringData)
	return l, nil
}

// probe finds out whether the memory of the peer that sent a greeting can be read.
func (l *link) probe(conn net.Conn, message []byte) error {
	var theirs greeting
	if _, err := binary.Decode(message, binary.NativeEndian, &theirs); err != nil {
		return err
	}
	// Each tries only when the other has said that it is admitted.
	admit(theirs.Ancestry)
	if _, err := conn.Write(message[:1]); err != nil {
		return err
	}
	if _, err := conn.Read(message[:1]); err != nil {
		return err
	}
	var seen [len(theirs.Landmark)]byte
	l.pid, l.direct = int(theirs.PID), true
	l.direct = l.Read(seen[:], uintptr(theirs.LandmarkAt)) && seen == theirs.Landmark
	return nil
}

func receiveGreeting(socket *net.UnixConn, message []byte) (inbox, event int, err error) {
	control := make([]byte, unix.CmsgSpace(2*4))
	n, controlLen, _, _, err := socket.ReadMsgUnix(message, control)
	if err != nil {
		return 0, 0, err
	}
	messages, _ := unix.ParseSocketControlMessage(control[:controlLen])
	if n == len(message) && len(messages) == 1 {
		if fds, _ := unix.ParseUnixRights(&messages[0]); len(fds) == 2 {
			return fds[0], fds[1], nil
		}
	}
	return 0, 0, errors.New("no descriptors arrived; is the limit on open files too low?")
}

// Send implements [transport.Link].
func (l *link) Send(h transport.Header, payload []byte) (bool, error) {
	if l.refused = !l.out.push(h, payload); l.refused {
		return false, nil
	}
	l.bell.ring()
	return true, nil
}

// Read implements [transport.DirectLink].
func (l *link) Read(dst []byte, address uintptr) bool {
	for l.direct && len(dst) > 0 {
		local := []unix.Iovec{{Base: &dst[0]}}
		local[0].SetLen(len(dst))
		n, err := unix.ProcessVMReadv(l.pid, local, []unix.RemoteIovec{{Base: address, Len: len(dst)}}, 0)
		if l.direct = err == nil && n > 0; l.direct {
			dst, address = dst[n:], address+uintptr(n)
		}
	}
	return l.direct
}

func (l *link) close() error {
	return errors.Join(unix.Munmap(l.mapped[0]), unix.Munmap(l.mapped[1]), l.bell.close())
}
