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

const (
	maxPayload = 4 << 20
	eagerLimit = 128 << 10
	// fewLinks is how many sockets are quicker to read one by one than to ask the crowd about.
	fewLinks = 2
)

// Transport is one rank's end of the TCP transport.
type Transport struct {
	mesh  *mesh.Mesh[*link]
	hosts []int
	// A byte on this pipe ends a Wait that does not know of a new link yet.
	newLinks, announce *os.File
	// The crowd stays empty while the links are few, because it adds to the cost of every packet.
	crowd   *crowd
	crowded int           // how many links it has been given
	ready   []int         // numbers of links
	watched []unix.PollFd // the pipe, the caller's descriptor, then sockets
}

// New joins the other ranks. It uses the address of the config alone, or else the loopback interface.
func New(config transport.Config) (transport.Transport, error) { return Join(config) }

// Join is [New] for a caller that needs the transport's own type.
func Join(config transport.Config) (*Transport, error) {
	t := &Transport{hosts: config.Hosts, ready: make([]int, 0, config.Size), watched: make([]unix.PollFd, 2, 2+2*config.Size)}
	var err error
	if t.newLinks, t.announce, err = os.Pipe(); err != nil {
		return nil, err
	}
	if t.crowd, err = newCrowd(); err != nil {
		return nil, err
	}
	t.watched[0] = readable(int(t.newLinks.Fd()))
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(config.Address, "127.0.0.1"), "0"))
	if err != nil {
		return nil, err
	}
	t.mesh, err = mesh.New(config, listener, newLink, func() { _, _ = t.announce.Write([]byte{0}) })
	return t, err
}

func readable(descriptor int) unix.PollFd {
	return unix.PollFd{Fd: int32(descriptor), Events: unix.POLLIN}
}

// Traits implements [transport.Transport].
func (t *Transport) Traits() transport.Traits {
	return transport.Traits{Name: "tcp", MaxPayload: maxPayload, EagerLimit: eagerLimit, Polled: true, Hosts: t.hosts}
}

// Open implements [transport.Transport].
func (t *Transport) Open(peer int) (transport.Link, error) { return t.mesh.Open(peer) }

// Poll implements [transport.Transport].
func (t *Transport) Poll(sink transport.Sink) (bool, error) {
	links, progress := t.mesh.Links(), false
	if err := t.findReady(links); err != nil {
		return false, fmt.Errorf("looking for a message: %w", err)
	}
	for _, number := range t.ready {
		l := links[number]
		if l.closed {
			continue
		}
		got, err := l.receive(sink)
		if err == nil && l.closed && number < t.crowded {
			err = t.crowd.remove(number, l.socket)
		}
		if err != nil {
			return false, fmt.Errorf("receiving from rank %d: %w", l.peer, err)
		}
		progress = progress || got
	}
	return progress, nil
}

// findReady lists the links that are worth reading.
func (t *Transport) findReady(links []*link) (err error) {
	if t.ready = t.ready[:0]; len(links) <= fewLinks {
		for number := range links {
			t.ready = append(t.ready, number)
		}
		return nil
	}
	for ; t.crowded < len(links); t.crowded++ {
		if err := t.crowd.add(t.crowded, links[t.crowded].socket); err != nil {
			return err
		}
		if links[t.crowded].closed {
			if err := t.crowd.remove(t.crowded, links[t.crowded].socket); err != nil {
				return err
			}
		}
	}
	t.ready, err = t.crowd.appendReady(t.ready)
	return err
}

// Wait implements [transport.Transport].
func (t *Transport) Wait() error {
	_, err := t.WaitOr(-1)
	return err
}

// WaitOr is Wait that also ends when a descriptor is readable, and reports whether it is.
func (t *Transport) WaitOr(descriptor int) (bool, error) {
	t.watched[0].Revents, t.watched = 0, append(t.watched[:1], readable(descriptor))
	if t.crowded > 0 {
		t.watched = t.crowd.appendWatched(t.watched)
	}
	for number, l := range t.mesh.Links() {
		if entry := readable(l.socket); !l.closed && (l.refused || number >= t.crowded) {
			if l.refused {
				entry.Events |= unix.POLLOUT
			}
			t.watched = append(t.watched, entry)
		}
	}
	if _, err := unix.Poll(t.watched, -1); err != nil && !errors.Is(err, unix.EINTR) {
		return false, fmt.Errorf("waiting for a message: %w", err)
	}
	if t.watched[0].Revents != 0 {
		var announcements [256]byte
		if _, err := t.newLinks.Read(announcements[:]); err != nil {
			return false, err
		}
	}
	return t.watched[1].Revents != 0, nil
}

// Close implements [transport.Transport].
func (t *Transport) Close() error {
	err := t.mesh.Close()
	for _, l := range t.mesh.Links() {
		err = errors.Join(err, unix.Close(l.socket))
	}
	return errors.Join(err, t.crowd.close(), t.newLinks.Close(), t.announce.Close())
}
