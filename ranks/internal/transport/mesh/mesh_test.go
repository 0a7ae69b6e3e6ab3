package mesh

import (
	"bytes"
	"errors"
	"io"
	"net"
	"slices"
	"testing"

	"go.uber.org/goleak"

	"github.com/flopdeck/flopdeck/ranks/internal/transport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var secret = []byte("the run's secret")

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return listener
}

// newPair returns the meshes of two ranks. A link is the number that its other end sent over the connection.
func newPair(t *testing.T) [2]*Mesh[int] { return pairOn(t, listen(t), listen(t)) }

func pairOn(t *testing.T, listeners ...net.Listener) (meshes [2]*Mesh[int]) {
	t.Helper()
	exchange := func([]byte) ([][]byte, error) {
		return [][]byte{[]byte(listeners[0].Addr().String()), []byte(listeners[1].Addr().String())}, nil
	}
	for rank, listener := range listeners {
		m, err := New(transport.Config{Rank: rank, Size: 2, Secret: secret, Exchange: exchange}, listener, func(_ int, conn net.Conn) (int, error) {
			number := []byte{byte(100 + rank)}
			_, errWrite := conn.Write(number)
			_, errRead := io.ReadFull(conn, number)
			return int(number[0]), errors.Join(errWrite, errRead)
		}, func() {})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = m.Close() })
		meshes[rank] = m
	}
	return meshes
}

func TestStrangersAreRefusedAndHarmNothing(t *testing.T) {
	for name, c := range map[string]struct {
		visit func(net.Conn)
		// stays marks a visitor that has not said enough to be refused yet.
		stays bool
	}{
		"wrong secret":     {visit: func(conn net.Conn) { _ = introduce(conn, []byte("another"), 0, 1) }},
		"no secret":        {visit: func(conn net.Conn) { _ = introduce(conn, nil, 0, 1) }},
		"wrong callee":     {visit: func(conn net.Conn) { _ = introduce(conn, secret, 1, 0) }},
		"rank out of size": {visit: func(conn net.Conn) { _ = introduce(conn, secret, 2, 1) }},
		"garbage":          {visit: func(conn net.Conn) { _, _ = conn.Write(bytes.Repeat([]byte("GET / HTTP/1.1\r\n"), 50)) }},
		"half a hello":     {visit: func(conn net.Conn) { _, _ = conn.Write(make([]byte, 10)) }, stays: true},
	} {
		t.Run(name, func(t *testing.T) {
			meshes := newPair(t)
			for _, wantLinks := range [][]int{nil, {100}} { // before the real link is made, and after
				conn, err := net.Dial("tcp", meshes[1].listener.Addr().String())
				if err != nil {
					t.Fatal(err)
				}
				defer conn.Close()
				if c.visit(conn); !c.stays {
					if answer, _ := io.ReadAll(conn); len(answer) != 0 && len(answer) != nonceSize {
						t.Errorf("the stranger was told %q", answer)
					}
				}
				if got := meshes[1].Links(); !slices.Equal(got, wantLinks) {
					t.Errorf("the links are %v, want %v", got, wantLinks)
				}
				for rank, m := range meshes {
					if link, err := m.Open(1 - rank); err != nil || link != 101-rank {
						t.Errorf("rank %d opens %d, %v", rank, link, err)
					}
				}
			}
		})
	}
}

func TestACalleeMustKnowTheSecretToo(t *testing.T) {
	impostor := struct {
		io.Reader
		io.Writer
	}{bytes.NewReader(make([]byte, 100)), io.Discard}
	if err := introduce(impostor, secret, 0, 1); !errors.Is(err, errStranger) {
		t.Errorf("got %v, want %v", err, errStranger)
	}
}
