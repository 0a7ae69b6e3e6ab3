package agent

import (
	"context"
	"slices"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// turn is the place of a run that has agents, or waits for them.
type turn struct {
	names []string
	over  chan struct{}
}

// TakeTurn waits until the earlier runs on any of the named agents have ended or, if the run must be
// alone, all earlier ones. The agents then count as busy with that run until release is called.
func (h *Hub) TakeTurn(ctx context.Context, run string, names []string, alone bool) (release func(), err error) {
	own := &turn{names, make(chan struct{})}
	h.mu.Lock()
	earlier := slices.Clone(h.turns)
	h.turns = append(h.turns, own)
	h.mu.Unlock()
	release = func() {
		h.mark(names, run, "", shared.AgentIdle)
		h.mu.Lock()
		defer h.mu.Unlock()
		h.turns = slices.DeleteFunc(h.turns, func(t *turn) bool { return t == own })
		close(own.over)
	}
	for _, t := range earlier {
		if alone || slices.ContainsFunc(names, func(name string) bool { return slices.Contains(t.names, name) }) {
			select {
			case <-t.over:
			case <-ctx.Done():
				release()
				return nil, ctx.Err()
			}
		}
	}
	h.mark(names, "", run, shared.AgentBusy)
	return release, nil
}

// mark hands those of the named agents that have one run over to another.
func (h *Hub) mark(names []string, from, to string, state shared.AgentState) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, name := range names {
		if m, err := h.usable(name); err == nil && m.Run == from {
			m.Run, m.State, m.Since = to, state, time.Now()
		}
	}
}
