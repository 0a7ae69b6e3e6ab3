//go:build linux || darwin

package tcp

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"

	"golang.org/x/sys/unix"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/mesh"
)

// Supported reports whether this platform has the transport.
const Supported = true

const (
	maxPayload = 4 << 20
	eagerLimit = 128 << 10
	// fewLinks is how many sockets are quicker to read one by one than to ask poll about.
	fewLinks = 2
)

// Transport is one rank's end of the TCP transport.
type Transport struct {
	mesh *mesh.Mesh[*link]
	// A byte on this pipe ends a Wait that does not know of a new link yet.
	newLinks, announce *os.File
	watched            []unix.PollFd // the pipe, then one for each link
}

// New joins the other ranks. It listens at the address of the config alone, or else on the loopback interface.
func New(config transport.Config) (transport.Transport, error) {
	t := &Transport{}
	var err error
	if t.newLinks, t.announce, err = os.Pipe(); err != nil {
		return nil, err
	}
	t.watched = []unix.PollFd{{Fd: int32(t.newLinks.Fd()), Events: unix.POLLIN}}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(config.Address, "127.0.0.1"), "0"))
	if err != nil {
		return nil, err
	}
	t.mesh, err = mesh.New(config, listener, newLink, func() { _, _ = t.announce.Write([]byte{0}) })
	return t, err
}

// Traits implements [transport.Transport].
func (t *Transport) Traits() transport.Traits {
	return transport.Traits{Name: "tcp", MaxPayload: maxPayload, EagerLimit: eagerLimit, Polled: true}
}

// Open implements [transport.Transport].
func (t *Transport) Open(peer int) (transport.Link, error) { return t.mesh.Open(peer) }

// Poll implements [transport.Transport].
func (t *Transport) Poll(sink transport.Sink) (bool, error) {
	links := t.mesh.Links()
	ask := len(links) > fewLinks
	if ask {
		if err := t.watch(links, 0); err != nil {
			return false, err
		}
	}
	progress := false
	for i, l := range links {
		if l.closed || ask && t.watched[1+i].Revents&^unix.POLLOUT == 0 {
			continue
		}
		got, err := l.receive(sink)
		if err != nil {
			return false, fmt.Errorf("receiving from rank %d: %w", l.peer, err)
		}
		progress = progress || got
	}
	return progress, nil
}

// Wait implements [transport.Transport].
func (t *Transport) Wait() error {
	if err := t.watch(t.mesh.Links(), -1); err != nil || t.watched[0].Revents == 0 {
		return err
	}
	var announcements [256]byte
	_, err := t.newLinks.Read(announcements[:])
	return err
}

// watch asks which sockets are ready, waiting for one if timeout is -1.
func (t *Transport) watch(links []*link, timeout int) error {
	t.watched = t.watched[:1]
	t.watched[0].Revents = 0
	for _, l := range links {
		entry := unix.PollFd{Fd: int32(l.socket), Events: unix.POLLIN}
		if l.closed {
			entry.Fd = -1
		} else if l.refused {
			entry.Events |= unix.POLLOUT
		}
		t.watched = append(t.watched, entry)
	}
	if _, err := unix.Poll(t.watched, timeout); err != nil && !errors.Is(err, unix.EINTR) {
		return fmt.Errorf("waiting for a message: %w", err)
	}
	return nil
}

// Close implements [transport.Transport].
func (t *Transport) Close() error {
	err := t.mesh.Close()
	for _, l := range t.mesh.Links() {
		err = errors.Join(err, unix.Close(l.socket))
	}
	return errors.Join(err, t.newLinks.Close(), t.announce.Close())
}
