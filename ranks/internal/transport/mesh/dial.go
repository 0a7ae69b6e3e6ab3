package mesh

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"syscall"
	"time"
)

// Open returns the link to a peer, and dials if there is none.
func (m *Mesh[L]) Open(rank int) (link L, err error) {
	patience := m.remotePatience
	if m.config.Near(rank) {
		patience = localPatience
	}
	p, deadline := &m.peers[rank], time.Now().Add(patience)
	m.mu.Lock()
	first := !p.claimed
	p.claimed = true
	m.mu.Unlock()
	if first {
		err = m.dial(rank, deadline)
	}
	if err == nil {
		link, err = p.await(deadline)
	}
	if err == nil {
		return link, nil
	}
	if !time.Now().Before(deadline) {
		err = fmt.Errorf("no answer within %s", patience)
	}
	return link, fmt.Errorf("connecting to rank %d at %s: %w", rank, m.addresses[rank], err)
}

func (p *peer[L]) await(deadline time.Time) (link L, err error) {
	select {
	case <-p.ready:
		return p.link, p.err
	case <-time.After(time.Until(deadline)):
		return link, os.ErrDeadlineExceeded
	}
}

// dial tries again where the callee had no room, or hung up: strangers may have crowded us out.
func (m *Mesh[L]) dial(rank int, deadline time.Time) error {
	dialer := net.Dialer{Deadline: deadline}
	if own, ok := m.listener.Addr().(*net.TCPAddr); ok {
		dialer.LocalAddr, dialer.Control = &net.TCPAddr{IP: own.IP, Zone: own.Zone}, sharePorts
	}
	for ; time.Now().Before(deadline); time.Sleep(retryPause) {
		conn, err := dialer.Dial(m.listener.Addr().Network(), string(m.addresses[rank]))
		if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.ECONNRESET) {
			continue
		} else if err != nil {
			return err
		}
		_ = conn.SetDeadline(deadline)
		err = m.call(rank, conn)
		_ = conn.Close()
		if err == nil || errors.Is(err, errStranger) {
			return err
		}
	}
	return os.ErrDeadlineExceeded
}

func (m *Mesh[L]) call(rank int, conn net.Conn) error {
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
