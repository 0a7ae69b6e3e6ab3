package shm

import (
	"bytes"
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

// connect trades inboxes and doorbells with a peer.
func (t *Transport) connect(peer int, conn net.Conn) (*link, error) {
	socket := conn.(*net.UnixConn)
	greeting := binary.NativeEndian.AppendUint64(nil, uint64(os.Getpid()))
	greeting = binary.NativeEndian.AppendUint64(greeting, uint64(mem.Address(landmark)))
	greeting = append(greeting, landmark...)
	if _, _, err := socket.WriteMsgUnix(greeting, unix.UnixRights(t.inbox, t.bell.event), nil); err != nil {
		return nil, err
	}
	inbox, event, err := receiveGreeting(socket, greeting)
	if err != nil {
		return nil, fmt.Errorf("receiving the inbox of rank %d: %w", peer, err)
	}
	defer unix.Close(inbox)

	l := &link{peer: peer, pid: int(binary.NativeEndian.Uint64(greeting)), direct: true}
	seen := make([]byte, len(landmark))
	l.direct = l.Read(seen, uintptr(binary.NativeEndian.Uint64(greeting[8:]))) && bytes.Equal(seen, greeting[16:])

	if l.bell, err = openDoorbell(inbox, event); err != nil {
		return nil, err
	}
	if l.mapped[0], err = mapShared(t.inbox, os.Getpagesize()+peer*t.ringSize, t.ringSize); err != nil {
		return nil, err
	}
	if l.mapped[1], err = mapShared(inbox, os.Getpagesize()+t.rank*t.ringSize, t.ringSize); err != nil {
		return nil, err
	}
	l.in, l.out = newRing(l.mapped[0], t.ringData), newRing(l.mapped[1], t.ringData)
	return l, nil
}

func receiveGreeting(socket *net.UnixConn, greeting []byte) (inbox, event int, err error) {
	control := make([]byte, unix.CmsgSpace(2*4))
	n, controlLen, _, _, err := socket.ReadMsgUnix(greeting, control)
	if err != nil {
		return 0, 0, err
	}
	messages, _ := unix.ParseSocketControlMessage(control[:controlLen])
	if n == len(greeting) && len(messages) == 1 {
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
