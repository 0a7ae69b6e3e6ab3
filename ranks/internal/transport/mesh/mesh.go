// Package mesh gives each pair of ranks one authenticated connection, made when either first needs it.
package mesh

import (
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

const (
	// localPatience bounds a handshake within a host, where no link can be cut but many ranks may share a core.
	localPatience = 60 * time.Second
	// remotePatience is a little longer than the silence after which the owner calls a rank frozen, which says more.
	remotePatience = 12 * time.Second
	retryPause     = 20 * time.Millisecond
)

// Mesh holds a rank's links, which are of the transport's own type L.
type Mesh[L any] struct {
	config    transport.Config
	listener  net.Listener
	addresses [][]byte
	upgrade   func(peer int, conn net.Conn) (L, error)
	notify    func()
	peers     []peer[L]
	links     atomic.Pointer[[]L]

	accepting, handshakes sync.WaitGroup
	remotePatience        time.Duration

	mu       sync.Mutex
	unproven []net.Conn // callers in their handshake, oldest first
}

type peer[L any] struct {
	claimed  bool          // a connection is being made or has been
	welcomed bool          // its call has been accepted
	ready    chan struct{} // closed once link or err is set
	link     L
	err      error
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
		peers: make([]peer[L], config.Size), remotePatience: remotePatience,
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

// The answers to a caller that has proved itself.
const (
	welcome   = 'y'
	callingIn = 'n' // the callee's own connection is the one to keep
)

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
	m.accepting.Wait()
	m.dropUnproven(0)
	m.handshakes.Wait()
	return err
}
