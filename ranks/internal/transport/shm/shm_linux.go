package shm

import (
	"crypto/rand"
	"errors"
	"fmt"
	"math/bits"
	"net"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
	"github.com/flopdeck/flopdeck/ranks/internal/transport/mesh"
)

const (
	// hostBudget bounds the data of all rings on a host, until they reach their smallest size.
	hostBudget = 256 << 20
	// inboxBudget does the same for the rings of one rank.
	inboxBudget  = 4 << 20
	smallestRing = 16 << 10
	largestRing  = 512 << 10
	largestFrame = 32 << 10
	// promptSize is the longest frame after which a poll returns at once.
	promptSize = 1 << 10
)

// Transport is one rank's end of the shared-memory transport.
type Transport struct {
	rank     int
	near     []int // the ranks of this host, in order
	ringData int   // bytes of payload in a ring
	ringSize int   // bytes of an inbox that a ring takes
	inbox    int   // memfd: a page for the doorbell's flag, then a ring for each of them
	bell     *doorbell
	mesh     *mesh.Mesh[*link]
	polled   int // how many links the last Poll knew
}

// New joins the other ranks, which must be on this host.
func New(config transport.Config) (transport.Transport, error) { return Join(config) }

// Join is [New] for a run on any hosts. Only the ranks of this one can be reached.
func Join(config transport.Config) (*Transport, error) {
	t := &Transport{rank: config.Rank}
	for rank := range config.Size {
		if config.Near(rank) {
			t.near = append(t.near, rank)
		}
	}
	share, page := min(hostBudget/len(t.near), inboxBudget)/len(t.near), os.Getpagesize()
	t.ringData = min(1<<(bits.Len(uint(max(share, smallestRing)))-1), largestRing)
	t.ringSize = (ringHeadSize + t.ringData + page - 1) / page * page

	var err error
	if t.inbox, err = unix.MemfdCreate("flopdeck-inbox", unix.MFD_CLOEXEC); err != nil {
		return nil, fmt.Errorf("creating shared memory: %w", err)
	}
	if err := unix.Ftruncate(t.inbox, int64(page+len(t.near)*t.ringSize)); err != nil {
		return nil, fmt.Errorf("sizing shared memory: %w", err)
	}
	event, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("creating a doorbell: %w", err)
	}
	if t.bell, err = openDoorbell(t.inbox, event); err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", "@flopdeck-"+rand.Text())
	if err != nil {
		return nil, err
	}
	t.mesh, err = mesh.New(config, listener, t.connect, t.bell.ring)
	return t, err
}

// ringOffset returns where the ring that a rank writes lies in an inbox.
func (t *Transport) ringOffset(rank int) int {
	place, _ := slices.BinarySearch(t.near, rank)
	return os.Getpagesize() + place*t.ringSize
}

// Traits implements [transport.Transport].
func (t *Transport) Traits() transport.Traits {
	frame := min(t.ringData/4, largestFrame)
	traits := transport.Traits{Name: "shm", MaxPayload: frame, EagerLimit: frame, Polled: true}
	for _, l := range t.mesh.Links() {
		traits.Note = "long messages are read from the sender's memory"
		if !l.direct {
			traits.Note = "long messages pass through the ring, because process_vm_readv is refused"
			break
		}
	}
	return traits
}

// Open implements [transport.Transport].
func (t *Transport) Open(peer int) (transport.Link, error) { return t.mesh.Open(peer) }

// Poll implements [transport.Transport].
func (t *Transport) Poll(sink transport.Sink) (bool, error) {
	links, delivered := t.mesh.Links(), false
	t.polled = len(links)
	for _, l := range links {
		// The bound keeps one busy peer from starving the others.
		for range cellCount {
			c := l.in.front()
			if c == nil {
				break
			}
			payload, next := l.in.place(int(c.length))
			sink.Deliver(l.peer, c.header, payload)
			if l.in.advance(next) {
				l.bell.ring()
			}
			// Somebody waits for a short frame, and a look at the next cell could miss the cache.
			if delivered = true; len(payload) <= promptSize {
				break
			}
		}
	}
	return delivered, nil
}

// Wait implements [transport.Transport].
func (t *Transport) Wait() error { return t.WaitIn(nil) }

// WaitIn is Wait for a rank that has more to watch. It sleeps in block, which must return when
// a descriptor becomes readable, if not before, and report whether it has.
func (t *Transport) WaitIn(block func(descriptor int) (bool, error)) error {
	return t.bell.sleepUnless(t.hasWork, block)
}

func (t *Transport) hasWork() bool {
	links := t.mesh.Links()
	for _, l := range links {
		if l.in.front() != nil || l.refused && !l.out.stalled.Load() {
			return true
		}
	}
	return len(links) != t.polled
}

// Close implements [transport.Transport].
func (t *Transport) Close() error {
	err := t.mesh.Close()
	for _, l := range t.mesh.Links() {
		err = errors.Join(err, l.close())
	}
	return errors.Join(err, t.bell.close(), unix.Close(t.inbox))
}
