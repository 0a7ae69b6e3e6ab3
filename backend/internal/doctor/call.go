package doctor

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"time"
)

const (
	// patience is how long a call waits for progress. It lets TCP repeat a lost packet twice.
	patience = 4 * time.Second
	// LongestCall bounds a call that makes progress.
	LongestCall = 20 * time.Second
	// bulk fills several packets at any MTU.
	bulk = 128 << 10
)

// Post is a port on which a host waits for calls. A caller says Knock, and only the right process knows Reply.
type Post struct {
	Address string `json:"address"`
	Knock   string `json:"knock"`
	Reply   string `json:"reply"`
}

// Outcome is how a call went.
type Outcome string

const (
	reached     Outcome = "reached"
	refused     Outcome = "refused"
	timedOut    Outcome = "timed out"
	unreachable Outcome = "unreachable"
	stranger    Outcome = "stranger"
	stalled     Outcome = "stalled"
	broken      Outcome = "broken"
)

// Listen opens a free port at an address, as a rank would, and answers calls until ctx ends.
func Listen(ctx context.Context, address string) (Post, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(address, "0"))
	if err != nil {
		return Post{}, err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	post := Post{Address: listener.Addr().String(), Knock: rand.Text(), Reply: rand.Text()}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go post.answer(ctx, conn)
		}
	}()
	return post, nil
}

// answer echoes what a caller sends. It drops one that does not know the knock without a word.
func (p Post) answer(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	_ = conn.SetDeadline(time.Now().Add(LongestCall))
	knock := make([]byte, len(p.Knock))
	if _, err := io.ReadFull(conn, knock); err == nil && string(knock) == p.Knock {
		_, _ = io.Copy(conn, io.MultiReader(strings.NewReader(p.Reply), io.LimitReader(conn, bulk))) // the caller notices a failure
	}
}

// Call tries all posts at once.
func Call(ctx context.Context, posts []Post) []Outcome {
	ctx, cancel := context.WithTimeout(ctx, LongestCall)
	defer cancel()
	outcomes := make([]Outcome, len(posts))
	var calls sync.WaitGroup
	for i, post := range posts {
		calls.Go(func() { outcomes[i] = post.call(ctx, patience) })
	}
	calls.Wait()
	return outcomes
}

func (p Post) call(ctx context.Context, patience time.Duration) Outcome {
	conn, err := (&net.Dialer{Timeout: patience}).DialContext(ctx, "tcp", p.Address)
	if failure, is := errors.AsType[net.Error](err); is && failure.Timeout() {
		return timedOut
	} else if err != nil && strings.Contains(err.Error(), "refused") { // Windows has a number of its own for it
		return refused
	} else if err != nil {
		return unreachable
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	// exchange does not wait for its writing, which a black hole would block until the connection is closed.
	exchange := func(say, expect []byte) (same bool, err error) {
		go func() { _, _ = conn.Write(say) }()
		heard := make([]byte, len(expect))
		_, err = io.ReadFull(impatient{conn, patience}, heard)
		return bytes.Equal(heard, expect), err
	}
	if same, _ := exchange([]byte(p.Knock), []byte(p.Reply)); !same {
		return stranger
	}
	data := make([]byte, bulk)
	_, _ = rand.Read(data)
	switch same, err := exchange(data, data); {
	case same:
		return reached
	case errors.Is(err, os.ErrDeadlineExceeded) || ctx.Err() != nil:
		return stalled
	}
	return broken
}

// impatient gives up on silence, but not on a slow link.
type impatient struct {
	conn     net.Conn
	patience time.Duration
}

func (r impatient) Read(b []byte) (int, error) {
	_ = r.conn.SetReadDeadline(time.Now().Add(r.patience))
	return r.conn.Read(b)
}

// Peers returns the hosts that one of so many calls: all others in a small cluster, and in a large one two dozen,
// near and far. Whom a host calls, calls it too. A host that is alone calls itself.
func Peers(host, hosts int) (peers []int) {
	const allPairs, distances = 48, 12
	if hosts <= allPairs {
		for other := range hosts {
			if other != host || hosts == 1 {
				peers = append(peers, other)
			}
		}
		return peers
	}
	for i := range distances {
		distance := 1 + i*((hosts-1)/2-1)/(distances-1)
		peers = append(peers, (host+distance)%hosts, (host+hosts-distance)%hosts)
	}
	return peers
}
