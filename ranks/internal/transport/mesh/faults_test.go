package mesh

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

// newCaller returns the mesh of rank 0, for which rank 1 is on another host, at a listener of the test's.
func newCaller(t *testing.T, own, callee net.Listener) *Mesh[int] {
	t.Helper()
	t.Cleanup(func() { _ = callee.Close() })
	exchange := func(mine []byte) ([][]byte, error) { return [][]byte{mine, []byte(callee.Addr().String())}, nil }
	config := transport.Config{Size: 2, Hosts: []int{0, 1}, Secret: secret, Exchange: exchange}
	m, err := New(config, own, func(int, net.Conn) (int, error) { return 0, nil }, func() {})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = m.Close() })
	return m
}

func TestARankThatDoesNotAnswerIsNamed(t *testing.T) {
	silent := listen(t)
	m := newCaller(t, listen(t), silent)
	m.remotePatience = 100 * time.Millisecond
	if _, err := m.Open(1); fmt.Sprint(err) != fmt.Sprintf("connecting to rank 1 at %s: no answer within 100ms", silent.Addr()) {
		t.Errorf("got %v", err)
	}
}

func TestCallsLeaveFromTheOwnAddressAndAreRepeated(t *testing.T) {
	own, err := net.Listen("tcp", "127.0.0.2:0")
	if err != nil {
		t.Skip("the loopback interface has only one address:", err)
	}
	callee, opened := listen(t), make(chan error)
	m := newCaller(t, own, callee)
	go func() {
		_, err := m.Open(1)
		opened <- err
	}()
	for _, crowdedOut := range []bool{true, false} {
		conn, err := callee.Accept()
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasPrefix(conn.RemoteAddr().String(), "127.0.0.2:") {
			t.Errorf("the call came from %s", conn.RemoteAddr())
		}
		if !crowdedOut {
			_, _ = challenge(conn, secret, 1)
			_, _ = conn.Write([]byte{welcome})
		}
		_ = conn.Close()
	}
	if err := <-opened; err != nil {
		t.Error(err)
	}
}

// exhausted fails its first few calls of Accept.
type exhausted struct {
	net.Listener
	failures int
}

func (l *exhausted) Accept() (net.Conn, error) {
	if l.failures--; l.failures >= 0 {
		return nil, os.NewSyscallError("accept", syscall.EMFILE)
	}
	return l.Listener.Accept()
}

func TestAcceptingOutlastsALackOfDescriptors(t *testing.T) {
	meshes := pairOn(t, listen(t), &exhausted{listen(t), 3})
	if link, err := meshes[0].Open(1); err != nil || link != 101 {
		t.Errorf("rank 0 opens %d, %v", link, err)
	}
}

func TestSilentStrangersAreBoundedAndKeepNoRankOut(t *testing.T) {
	const surplus = 100
	meshes := newPair(t)
	var strangers []net.Conn
	for range len(meshes) + mostStrangers + surplus {
		conn, err := net.Dial("tcp", meshes[1].listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		_ = conn.SetDeadline(time.Now().Add(localPatience / 2))
		if _, err := io.ReadFull(conn, make([]byte, nonceSize)); err != nil {
			t.Fatal(err)
		}
		strangers = append(strangers, conn)
	}
	for i, conn := range strangers[:surplus] {
		if _, err := conn.Read(make([]byte, 1)); err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatalf("stranger %d is still connected: %v", i, err)
		}
	}
	if link, err := meshes[0].Open(1); err != nil || link != 101 {
		t.Errorf("rank 0 opens %d, %v", link, err)
	}
}
