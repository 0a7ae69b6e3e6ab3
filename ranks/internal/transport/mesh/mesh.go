// Package mesh gives each pair of ranks one authenticated connection, made when either first needs it.
package mesh

import (
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

// patience bounds a handshake. It is long because the peer may share its core with many ranks.
const patience = 60 * time.Second

// Mesh holds a rank's links, which are of the transport's own type L.
type Mesh[L any] struct {
	config    transport.Config
	listener  net.Listener
	addresses [][]byte
	upgrade   func(peer int, conn net.Conn) (L, error)
	notify    func()
	peers     []peer[L]
	links     atomic.Pointer[[]L]
	accepting sync.WaitGroup

	mu      sync.Mutex
	pending map[net.Conn]bool // connections in their handshake; nil once the mesh is closed
}

type peer[L any] struct {
	claimed bool          // a connection is being made or has been
	ready   chan struct{} // closed once link or err is set
	link    L
	err     error
}

// New exchanges addresses with the other ranks and accepts their connections in the background.
//
// On both ends of a connection, upgrade turns it into a link. The connection is closed afterwards,
// so upgrade must keep a descriptor of its own if it needs one. Then notify is called.
func New[L any](config transport.Config, listener net.Listener, upgrade func(int, net.Conn) (L, error), notify func()) (*Mesh[L], error) {
	addresses, err := config.Exchange([]byte(listener.Addr().String()))
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	m := &Mesh[L]{
		config: config, listener: listener, addresses: addresses, upgrade: upgrade, notify: notify,
		peers: make([]peer[L], config.Size), pending: map[net.Conn]bool{},
	}
	for i := range m.peers {
		m.peers[i].ready = make(chan struct{})
	}
	m.links.Store(new([]L))
	m.accepting.Go(m.acceptAll)
	return m, nil
}

// Links returns the links that are open so far. It takes no lock.
func (m *Mesh[L]) Links() []L { return *m.links.Load() }

// Open returns the link to a peer, and dials if there is none.
func (m *Mesh[L]) Open(rank int) (link L, err error) {
	p := &m.peers[rank]
	m.mu.Lock()
	first := !p.claimed
	p.claimed = true
	m.mu.Unlock()
	if first {
		if err := m.dial(rank); err != nil {
			return link, fmt.Errorf("connecting to rank %d: %w", rank, err)
		}
	}
	select {
	case <-p.ready:
		return p.link, p.err
	case <-time.After(patience):
		return link, fmt.Errorf("rank %d did not connect within %s", rank, patience)
	}
}

// The answers to a caller that has proved itself.
const (
	welcome   = 'y'
	callingIn = 'n' // the callee's own connection is the one to keep
)

func (m *Mesh[L]) dial(rank int) error {
	conn, err := net.DialTimeout(m.listener.Addr().Network(), string(m.addresses[rank]), patience)
	if err != nil {
		return err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(patience))
	if err := introduce(conn, m.config.Secret, m.config.Rank, rank); err != nil {
		return err
	}
	var answer [1]byte
	if _, err := io.ReadFull(conn, answer[:]); err != nil {
		return err
	}
	if answer[0] == welcome {
		m.install(rank, conn)
	}
	return nil
}

func (m *Mesh[L]) acceptAll() {
	for {
		conn, err := m.listener.Accept()
		if err != nil || !m.track(conn) {
			return
		}
		m.accepting.Go(func() {
			m.accept(conn)
			m.mu.Lock()
			delete(m.pending, conn)
			m.mu.Unlock()
			_ = conn.Close()
		})
	}
}

func (m *Mesh[L]) track(conn net.Conn) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.pending == nil {
		_ = conn.Close()
		return false
	}
	m.pending[conn] = true
	return true
}

// accept drops a stranger without a word: nothing that it sends may harm the run.
func (m *Mesh[L]) accept(conn net.Conn) {
	_ = conn.SetDeadline(time.Now().Add(patience))
	rank, err := challenge(conn, m.config.Secret, m.config.Rank)
	if err != nil || rank >= len(m.peers) {
		return
	}
	// When both ranks dial at once, the lower one's connection is kept.
	m.mu.Lock()
	keep := !m.peers[rank].claimed || rank < m.config.Rank
	m.peers[rank].claimed = true
	m.mu.Unlock()
	if !keep {
		_, _ = conn.Write([]byte{callingIn})
	} else if _, err := conn.Write([]byte{welcome}); err == nil {
		m.install(rank, conn)
	}
}

func (m *Mesh[L]) install(rank int, conn net.Conn) {
	p := &m.peers[rank]
	if p.link, p.err = m.upgrade(rank, conn); p.err == nil {
		m.mu.Lock()
		links := append(m.Links(), p.link)
		m.links.Store(&links)
		m.mu.Unlock()
		m.notify()
	}
	close(p.ready)
}

// Close stops accepting connections. The links are the transport's to close.
func (m *Mesh[L]) Close() error {
	err := m.listener.Close()
	m.mu.Lock()
	for conn := range m.pending {
		_ = conn.Close()
	}
	m.pending = nil
	m.mu.Unlock()
	m.accepting.Wait()
	return err
}
