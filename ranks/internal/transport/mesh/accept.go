package mesh

import (
	"errors"
	"net"
	"slices"
	"time"
)

// mostStrangers is the room for callers that have not proved themselves, beside a place for each rank.
const mostStrangers = 128

func (m *Mesh[L]) acceptAll() {
	for {
		conn, err := m.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil { // out of descriptors, most likely
			m.dropUnproven(0)
			time.Sleep(retryPause)
			continue
		}
		m.dropUnproven(len(m.peers) + mostStrangers - 1)
		m.mu.Lock()
		m.unproven = append(m.unproven, conn)
		m.mu.Unlock()
		m.handshakes.Go(func() { m.accept(conn) })
	}
}

// dropUnproven hangs up on all but the latest callers that have not proved themselves. A rank among them calls again.
func (m *Mesh[L]) dropUnproven(keep int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for ; len(m.unproven) > keep; m.unproven = m.unproven[1:] {
		_ = m.unproven[0].Close()
	}
}

// accept drops a stranger without a word: nothing that it sends may harm the run.
func (m *Mesh[L]) accept(conn net.Conn) {
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(localPatience))
	rank, err := challenge(conn, m.config.Secret, m.config.Rank)
	if !m.settle(conn) || err != nil || rank < 0 || rank >= len(m.peers) {
		return
	}
	// When both ranks dial at once, the lower one's connection is kept.
	p := &m.peers[rank]
	m.mu.Lock()
	keep := !p.welcomed && (!p.claimed || rank < m.config.Rank)
	p.claimed, p.welcomed = true, p.welcomed || keep
	m.mu.Unlock()
	if !keep {
		_, _ = conn.Write([]byte{callingIn})
	} else if _, err := conn.Write([]byte{welcome}); err == nil {
		m.install(rank, conn)
	}
}

// settle takes a caller off the list of the unproven. It reports false if it has been dropped already.
func (m *Mesh[L]) settle(conn net.Conn) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	i := slices.Index(m.unproven, conn)
	if i >= 0 {
		m.unproven = slices.Delete(m.unproven, i, i+1)
	}
	return i >= 0
}
