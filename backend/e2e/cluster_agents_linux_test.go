package e2e

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/flopdeck/flopdeck/shared"
)

// window returns an address at which the test reaches a web server on the host.
func (h *testHost) window(port string) string {
	open := func(pid int) *os.File {
		stack, err := os.Open(fmt.Sprintf("/proc/%d/ns/net", pid))
		if err != nil {
			h.t.Fatal(err)
		}
		h.t.Cleanup(func() { _ = stack.Close() })
		return stack
	}
	there, home := open(h.holder), open(os.Getppid())
	dial := func(_ context.Context, network, address string) (net.Conn, error) {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		if err := unix.Setns(int(there.Fd()), unix.CLONE_NEWNET); err != nil {
			return nil, err
		}
		conn, err := net.Dial(network, address)
		return conn, errors.Join(err, unix.Setns(int(home.Fd()), unix.CLONE_NEWNET))
	}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "127.0.0.1:" + port})
	proxy.Transport = &http.Transport{DialContext: dial, DisableKeepAlives: true}
	web := httptest.NewServer(proxy)
	h.t.Cleanup(web.Close)
	return web.URL
}

func TestClusterOfAgents(t *testing.T) {
	t.Parallel()
	b := newTestbed(t, 2)
	s := &server{user: b.user, url: b.head.window("8080")}
	serve := func() *daemon { // without a toolchain, which would keep the head busy
		d := b.via("env", "PATH=").daemon("serve", "--listen", ":8080", "--rendezvous", ":4333")
		s.token = d.await(`#token=(\w+)`)[1]
		return d
	}
	serving, command := serve(), b.do("token issue join --name lab")
	join := func(host int) *daemon { return b.hosts[host].login(joining(t, command)).daemon("agent") }
	first, second := join(0), join(1)
	if a := s.expectAgents("node1 idle", "node2 idle")[1]; a.Interfaces[0].Address != "10.77.0.2/24" || a.Cores == 0 || a.Memory == 0 {
		t.Errorf("the second agent is %+v", a)
	}

	// These share no agent, but the one port.
	both, other := s.submit(tinyRunOn("localhost", "node2")), s.submit(tinyRunOn("node1"))
	r := s.endOf(both)
	if r.Verdict != shared.Passed || r.Machine() != "head, node2" || r.Nodes[1].Network.Address != "10.77.0.2/24" || r.Ranks[1].Host != "node2" {
		t.Fatalf("the run is %s on %+v: %s", r.Status, r.Nodes, r.Error)
	}
	if r := s.endOf(other); r.Verdict != shared.Passed || r.Machine() != "node1" {
		t.Errorf("the other run is %s on %s: %s", r.Status, r.Machine(), r.Error)
	}
	mustMention(t, b.do("show --format markdown", both), "DGEMM on head, node2", "2 hosts", "Hosts, reached through agents", "node2 |")
	if _, history := s.asOwner("GET /api/history?host=head", ""); strings.Contains(history, both) || !strings.Contains(history, `"head, node2"`) {
		t.Errorf("the history of the head node is %s", history)
	}
	refused := s.endOf(s.submit(`{"suite": "dgemm", "agents": ["node1", "node2"], "interface": "ib0"}`))
	mustMention(t, refused.Error, "host node1 has only eth0")

	serving.stop()
	serve()
	s.expectAgents("node1 idle", "node2 idle")
	long, watched := s.submit(`{"suite": "dgemm", "ranks": 2, "repeat": 100, "options": {"n": "2000"}, "agents": ["node1", "node2"]}`), &shared.Result{}
	s.follow(long, watched, func() bool { return len(watched.Sections) > 0 || watched.Status.Ended() })
	s.expectAgents("node1 busy", "node2 busy")
	_ = second.Process.Kill()
	if lost := s.endOf(long); lost.Status != shared.Aborted || !strings.Contains(lost.Error, "host node2") {
		t.Errorf("without its agent, the run is %s: %s", lost.Status, lost.Error)
	}
	s.expectAgents("node1 idle", "node2 gone")
	if status, answer := s.asOwner("POST /api/runs", tinyRunOn("node2")); status != http.StatusBadRequest || !strings.Contains(answer, "is gone") {
		t.Errorf("a run on an agent that is gone gives %d %s", status, answer)
	}
	second = join(1)
	s.expectAgents("node1 idle", "node2 idle")

	b.do("token revoke lab")
	for _, agent := range []*daemon{first, second} {
		agent.await("has been revoked")
	}
	s.expectAgents()
	eventually(t, "flopdeck has gone from the nodes", func() bool {
		return !slices.ContainsFunc(b.hosts, func(h *testHost) bool { return h.processes("flopdeck") != nil })
	})
}
