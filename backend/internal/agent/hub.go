package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	mostAgents = 1024
	// longestText and longestError bound the characters of what an agent says.
	longestText  = 100
	longestError = 2000
)

// Hub is the server's side. It keeps its agents in memory alone, as they come back by themselves.
type Hub struct {
	log *slog.Logger
	// doors bounds the connections, with those that have not said hello yet.
	doors chan struct{}

	mu      sync.Mutex
	members map[string]*member
	turns   []*turn
	keepers int // counts those that were ever started
}

// member is one connection of an agent. It stays listed when that has ended.
type member struct {
	shared.Agent
	token, process, host string
	wire                 *wire
	endings              map[int]chan<- ending
	// left is closed, and Problem final, when the connection has ended.
	left chan struct{}
}

// NewHub returns a hub without agents.
func NewHub(log *slog.Logger) *Hub {
	return &Hub{log: log, doors: make(chan struct{}, 2*mostAgents), members: map[string]*member{}}
}

// Serve deals with an agent whose token was admitted, until it leaves or ctx ends. It closes conn.
func (h *Hub) Serve(ctx context.Context, conn *websocket.Conn, token string) {
	defer conn.Close()
	select {
	case h.doors <- struct{}{}:
		defer func() { <-h.doors }()
	default:
		return
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	w := newWire(conn, mostFromAgent)
	var said hello
	if w.ReadJSON(&said) != nil {
		return
	}
	m := newMember(said, token, w)
	w.writing.Lock() // no order may overtake the welcome
	answer, refusal := welcome{Version: machine.Version()}, h.admit(m)
	if refusal != nil {
		answer.Refusal = refusal.Error()
	} else {
		answer.Name = m.Name
	}
	_ = w.WriteJSON(answer) // a failure shows at the next read
	if w.writing.Unlock(); refusal == nil {
		h.log.Info("agent joined", "name", m.Name, "from", conn.RemoteAddr())
		h.listen(m)
	}
}

func (h *Hub) listen(m *member) {
	pong := m.wire.PingHandler()
	m.wire.SetPingHandler(func(data string) error { m.wire.heard(); return pong(data) })
	for {
		var end ending
		err := m.wire.ReadJSON(&end)
		h.mu.Lock()
		if err != nil {
			h.drop(m, whyLost(err))
		} else if waiting := m.endings[end.Keeper]; waiting != nil {
			delete(m.endings, end.Keeper)
			waiting <- end
		}
		if h.mu.Unlock(); err != nil {
			return
		}
	}
}

// newMember takes what it can of a stranger's hello.
func newMember(said hello, token string, w *wire) *member {
	clip := func(text string) string { return shared.Shorten(shared.Printable(text), longestText) }
	var has hardware
	_ = json.Unmarshal(said.Hardware, &has) // another version may write it differently
	m := &member{token: token, process: clip(said.Process), host: clip(said.Host), wire: w, endings: map[int]chan<- ending{}, left: make(chan struct{})}
	m.Agent = shared.Agent{
		Name: said.Name, State: shared.AgentIdle, Since: time.Now(), Version: clip(said.Version),
		CPU: clip(has.System.CPU), Architecture: clip(has.System.Architecture), OS: clip(has.System.OS),
		Cores: max(0, has.System.Cores), Memory: max(0, has.System.Memory), Ranks: min(max(1, has.Ranks), 1<<16), Interfaces: []shared.Interface{},
	}
	for _, i := range has.Interfaces[:min(len(has.Interfaces), mostInterfaces)] {
		i.Name, i.Address = clip(i.Name), clip(i.Address)
		m.Interfaces = append(m.Interfaces, i)
	}
	if !machine.SameSource(said.Version) {
		m.State, m.Problem = shared.AgentUnusable, fmt.Sprintf("it runs flopdeck %s, but the server runs %s", m.Version, machine.Version())
	}
	return m
}

// admit lists a member. If its name is taken, as that of cloned images is, it gets a number behind it.
func (h *Hub) admit(m *member) error {
	if err := CheckName(m.Name); err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	free, wanted := "", m.Name
	for n := 1; n <= mostAgents+2; n++ {
		name := wanted
		if n > 1 {
			name = fmt.Sprintf("%s-%d", wanted, n)
		}
		switch old := h.members[name]; {
		case name == shared.ServersMachine:
		case old == nil || old.State == shared.AgentGone && old.host != m.host:
			free = cmp.Or(free, name)
		case old.State == shared.AgentGone || old.process == m.process:
			h.drop(old, "it has connected anew")
			m.Name, h.members[name] = name, m
			return nil
		case old.host == m.host:
			return fmt.Errorf("this host has joined as %s already", name)
		}
	}
	if h.members[free] == nil && len(h.members) >= mostAgents && !h.forgetOne() {
		return fmt.Errorf("the server has %d agents, and takes no more", mostAgents)
	}
	m.Name, h.members[free] = free, m
	return nil
}

// forgetOne makes room by the agent that has been gone longest.
func (h *Hub) forgetOne() bool {
	gone := slices.DeleteFunc(slices.Collect(maps.Values(h.members)), func(m *member) bool { return m.State != shared.AgentGone })
	if len(gone) > 0 {
		delete(h.members, slices.MinFunc(gone, func(a, b *member) int { return a.Since.Compare(b.Since) }).Name)
	}
	return len(gone) > 0
}

// drop ends a member's connection, unless that has ended. The caller holds the mutex.
func (h *Hub) drop(m *member, why string) {
	if m.State == shared.AgentGone {
		return
	}
	m.State, m.Since, m.Problem, m.Run = shared.AgentGone, time.Now(), why, ""
	close(m.left)
	go m.wire.Close() // TLS would wait to say goodbye
	h.log.Info("agent left", "name", m.Name, "cause", why)
}

// List returns the agents by their names.
func (h *Hub) List() []shared.Agent {
	h.mu.Lock()
	defer h.mu.Unlock()
	list := make([]shared.Agent, 0, len(h.members))
	for _, m := range h.members {
		list = append(list, m.Agent)
	}
	slices.SortFunc(list, func(a, b shared.Agent) int { return shared.CompareHosts(a.Name, b.Name) })
	return list
}

// Tokens returns those with which the listed agents have joined.
func (h *Hub) Tokens() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	tokens := map[string]bool{}
	for _, m := range h.members {
		tokens[m.token] = true
	}
	return slices.Collect(maps.Keys(tokens))
}

// Dismiss drops and forgets the agents of a token.
func (h *Hub) Dismiss(token string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for name, m := range h.members {
		if m.token == token {
			h.drop(m, "its join token was revoked")
			delete(h.members, name)
		}
	}
}

// usable returns the member with a name, or says in words that follow that name why it takes no run. The caller holds the mutex.
func (h *Hub) usable(name string) (*member, error) {
	switch m := h.members[name]; {
	case m == nil:
		return nil, errors.New("is not among the server's agents")
	case !m.Usable():
		return nil, fmt.Errorf("is %s: %s", m.State, m.Problem)
	default:
		return m, nil
	}
}
