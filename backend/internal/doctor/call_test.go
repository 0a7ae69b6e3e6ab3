package doctor

import (
	"io"
	"net"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// impostor returns a post at which a server says the reply, and then does something else than echo.
func impostor(t *testing.T, then func(net.Conn)) Post {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			_, _ = io.CopyN(io.Discard, conn, int64(len("knock")))
			_, _ = io.WriteString(conn, "reply")
			then(conn)
		}
	}()
	return Post{Address: listener.Addr().String(), Knock: "knock", Reply: "reply"}
}

func TestCalls(t *testing.T) {
	post, err := Listen(t.Context(), "127.0.0.1")
	if err != nil {
		t.Fatal(err)
	}
	other, err := Listen(t.Context(), "127.0.0.1")
	if err != nil {
		t.Fatal(err)
	}
	posts := []Post{
		{other.Address, post.Knock, post.Reply},
		{post.Address, post.Knock, other.Reply},
		impostor(t, func(net.Conn) {}),
		impostor(t, func(conn net.Conn) {
			_, _ = io.CopyN(io.Discard, conn, bulk)
			_, _ = conn.Write(make([]byte, bulk))
		}),
		post, post,
	}
	if got, want := Call(t.Context(), posts), []Outcome{stranger, stranger, broken, broken, reached, reached}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	hole := impostor(t, func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) })
	if got := hole.call(t.Context(), time.Second); got != stalled {
		t.Errorf("a black hole gave %v", got)
	}
}

func TestPeersAreMutualAndFew(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hosts := rapid.IntRange(2, 4096).Draw(t, "hosts")
		host := rapid.IntRange(0, hosts-1).Draw(t, "host")
		peers, want := Peers(host, hosts), hosts-1
		if hosts > 48 {
			want = 24
		}
		if len(peers) != want || len(slices.Compact(slices.Sorted(slices.Values(peers)))) != want {
			t.Fatalf("got %v, want %d different ones", peers, want)
		}
		for _, peer := range peers {
			if peer == host || !slices.Contains(Peers(peer, hosts), host) {
				t.Fatalf("%d calls %d, which calls %v", host, peer, Peers(peer, hosts))
			}
		}
	})
}
