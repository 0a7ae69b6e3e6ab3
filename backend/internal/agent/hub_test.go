package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/gorilla/websocket"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/shared"
)

// serveHub returns a hub, and a way to say hello to it. The answer is empty if the hub hangs up.
func serveHub(t *testing.T) (*Hub, func(hello) (*websocket.Conn, welcome)) {
	h := NewHub(slog.New(slog.DiscardHandler))
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := (&websocket.Upgrader{}).Upgrade(w, r, nil); err == nil {
			h.Serve(t.Context(), conn, "token")
		}
	}))
	t.Cleanup(web.Close)
	return h, func(said hello) (_ *websocket.Conn, answer welcome) {
		conn, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(web.URL, "http"), nil)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		t.Cleanup(func() { _ = conn.Close() })
		_ = conn.WriteJSON(said)
		_ = conn.ReadJSON(&answer)
		return conn, answer
	}
}

func TestNamesAreCheckedAndMadeUnique(t *testing.T) {
	h, join := serveHub(t)
	for _, c := range []struct{ name, process, host, want string }{
		{"pi", "1", "a", "pi"},
		{"pi", "2", "b", "pi-2"},
		{"pi", "2", "b", "pi-2"}, // it is back before its old connection is seen to be dead
		{"pi", "3", "b", "joined as pi-2 already"},
		{"localhost", "4", "c", "localhost-2"},
		{"<b>", "5", "d", "begins with a letter or a digit"},
		{strings.Repeat("x", 65), "5", "d", "begins with a letter or a digit"},
	} {
		if _, got := join(hello{Version: machine.Version(), Name: c.name, Process: c.process, Host: c.host}); !strings.HasSuffix(got.Name+got.Refusal, c.want) {
			t.Errorf("%+v is answered with %+v", c, got)
		}
	}
	if _, got := join(hello{Name: "long", Process: strings.Repeat("x", mostFromAgent)}); got != (welcome{}) || len(h.List()) != 3 {
		t.Errorf("an overlong hello is answered with %+v, and the agents are %+v", got, h.List())
	}
}

func TestAFullHubMakesRoomOnlyByThoseWhoAreGone(t *testing.T) {
	h, join := serveHub(t)
	for i := range mostAgents {
		name := fmt.Sprint("node", i)
		h.members[name] = &member{Agent: shared.Agent{Name: name, State: shared.AgentIdle}}
	}
	if _, got := join(hello{Name: "late"}); !strings.Contains(got.Refusal, "takes no more") {
		t.Errorf("a full hub answers %+v", got)
	}
	h.mu.Lock()
	h.members["node7"].State = shared.AgentGone
	h.mu.Unlock()
	if _, got := join(hello{Name: "late"}); got.Name != "late" || len(h.List()) != mostAgents {
		t.Errorf("with one gone, it answers %+v and lists %d", got, len(h.List()))
	}
}

func TestAnotherVersionIsListedButRefused(t *testing.T) {
	h, join := serveHub(t)
	join(hello{Version: "v0.0.1", Name: "old", Hardware: json.RawMessage(`["written differently"]`)})
	_, err := h.Route([]string{"old"}, launch.Bus{})
	if h.List()[0].State != shared.AgentUnusable || err == nil || !strings.Contains(err.Error(), "v0.0.1, but the server runs "+machine.Version()) {
		t.Errorf("it is listed as %+v, and a run gets %v", h.List(), err)
	}
}

func TestAKeeperEndsWithItsAgent(t *testing.T) {
	h, join := serveHub(t)
	conn, _ := join(hello{Version: machine.Version(), Name: "pi"})
	route, err := h.Route([]string{"pi"}, launch.Bus{})
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		var o order
		_ = conn.ReadJSON(&o)
		_ = conn.WriteJSON(ending{Keeper: o.Keeper, Error: "no\x1b[2J luck"})
		_ = conn.ReadJSON(&o)
		_ = conn.Close()
	}()
	for _, want := range []string{"no [2J luck", "its agent is gone", "it is gone"} {
		if err := route.Start(t.Context(), launch.Invitation{}, nil); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("the keeper ends with %v, want %q", err, want)
		}
	}
}

func TestRunsWaitOnlyForThoseInTheirWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := NewHub(nil)
		releases := map[string]func(){}
		ask := func(ctx context.Context, run string, alone bool, names ...string) {
			go func() {
				if release, err := h.TakeTurn(ctx, run, names, alone); err == nil {
					releases[run] = release
				}
			}()
			synctest.Wait()
		}
		expect := func(want int) {
			t.Helper()
			if synctest.Wait(); len(releases) != want {
				t.Fatalf("%v have had their turn, want %d", releases, want)
			}
		}
		impatient, cancel := context.WithCancel(t.Context())
		ask(t.Context(), "first", false, "a", "b")
		ask(t.Context(), "beside", false, "c")
		ask(impatient, "cancelled", false, "b")
		ask(t.Context(), "behind", false, "b")
		ask(t.Context(), "alone", true, "d")
		cancel()
		expect(2)
		releases["first"]()
		expect(3)
		releases["behind"]()
		expect(3)
		releases["beside"]()
		expect(4)
	})
}

func TestTheServersHostIsTriedFirst(t *testing.T) {
	invitation := launch.Invitation{Loopback: "nats://127.0.0.1:4333", URLs: []string{"nats://192.0.2.1:4333", "nats://[2001:db8::1]:4333"}}
	if got := nearbyFirst("https://[2001:db8::1]:8443", invitation); !slices.Equal(got, []string{invitation.URLs[1], invitation.URLs[0]}) {
		t.Errorf("the agent tries %q", got)
	}
}

func FuzzHello(f *testing.F) {
	f.Add(`{"version": "v1\u001b", "name": "pi", "hardware": {"system": {"cpu": "a\nb", "memory": -1}, "interfaces": [{"name": "eth0"}]}}`)
	f.Fuzz(func(t *testing.T, message string) {
		var said hello
		if json.Unmarshal([]byte(message), &said) != nil {
			return
		}
		m := newMember(said, "", nil)
		if text := m.Version + m.CPU + m.OS + m.Architecture; text != shared.Printable(text) || len([]rune(text)) > 4*(longestText+1) ||
			m.Memory < 0 || m.Ranks < 1 || len(m.Interfaces) > mostInterfaces {
			t.Errorf("it is listed as %+v", m.Agent)
		}
	})
}
