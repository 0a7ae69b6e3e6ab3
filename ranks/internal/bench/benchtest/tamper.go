package benchtest

import (
	"slices"
	"sync"

	"github.com/flopdeck/flopdeck/ranks/internal/comm"
	"github.com/flopdeck/flopdeck/ranks/internal/p2p"
	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

type frame struct {
	from    int
	header  transport.Header
	payload []byte
}

// wire is a transport between goroutines that lets a test change what it carries.
type wire struct {
	rank    int
	inboxes []chan frame
	waiting []frame
	tamper  func(tag int, payload []byte)
}

type link struct {
	*wire
	peer int
}

func runTampered(size int, tamper func(int, []byte), body func(*comm.Comm)) {
	inboxes := make([]chan frame, size)
	for rank := range inboxes {
		inboxes[rank] = make(chan frame, 1<<14) // more than the small problems of tests have in flight
	}
	var ranks sync.WaitGroup
	for rank := range size {
		ranks.Go(func() {
			body(comm.World(p2p.New(&wire{rank: rank, inboxes: inboxes, tamper: tamper}, rank, size, p2p.Options{}), &comm.Monitor{}))
		})
	}
	ranks.Wait()
}

func (l link) Send(h transport.Header, payload []byte) (bool, error) {
	payload = slices.Clone(payload)
	l.tamper(int(h.Tag), payload)
	l.inboxes[l.peer] <- frame{l.rank, h, payload}
	return true, nil
}

func (w *wire) Open(peer int) (transport.Link, error) { return link{w, peer}, nil }

func (w *wire) Poll(sink transport.Sink) (bool, error) {
	frames := w.waiting
	w.waiting = nil
	for range len(w.inboxes[w.rank]) {
		frames = append(frames, <-w.inboxes[w.rank])
	}
	for _, f := range frames {
		sink.Deliver(f.from, f.header, f.payload)
	}
	return len(frames) > 0, nil
}

func (w *wire) Wait() error {
	if len(w.waiting) == 0 {
		w.waiting = append(w.waiting, <-w.inboxes[w.rank])
	}
	return nil
}

func (w *wire) Traits() transport.Traits {
	return transport.Traits{Name: "tampered", MaxPayload: 1 << 20, EagerLimit: 1 << 20}
}

func (w *wire) Close() error { return nil }
