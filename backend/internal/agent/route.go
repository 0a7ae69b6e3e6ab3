package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/shared"
)

// stopping is how long a keeper that was told to stop is waited for. One whose link is cut never answers.
const stopping = time.Second

// Route returns the route to some agents, in the order given. An error names one that cannot take a run.
func (h *Hub) Route(names []string, bus launch.Bus) (launch.Route, error) {
	route := launch.Route{Name: shared.AgentsRoute, Bus: bus}
	h.mu.Lock()
	defer h.mu.Unlock()
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return route, fmt.Errorf("the agent %q is named twice", name)
		}
		if name == shared.ServersMachine {
			name = "" // it goes by its host name
		} else if _, err := h.usable(name); err != nil {
			return route, fmt.Errorf("the agent %.100q %w", name, err)
		}
		route.Seats = append(route.Seats, launch.Seat{Name: name})
	}
	rendezvous, _, _ := launch.ParseAddress(bus.Address)
	route.Start = func(ctx context.Context, invitation launch.Invitation, _ func() func()) error {
		if invitation.Name = route.Seats[invitation.Seat].Name; invitation.Name == "" {
			return launch.Keep(ctx, invitation)
		}
		return h.keep(ctx, order{Invitation: &invitation, Nearby: bus.URL == "" && rendezvous == ""})
	}
	return route, nil
}

// keep has the agent that an invitation names run a keeper, and returns when that has ended.
func (h *Hub) keep(ctx context.Context, o order) error {
	ended := make(chan ending, 1)
	h.mu.Lock()
	m, err := h.usable(o.Invitation.Name)
	if err == nil {
		h.keepers++
		o.Keeper, m.endings[h.keepers] = h.keepers, ended
	}
	if h.mu.Unlock(); err != nil {
		return fmt.Errorf("it %w", err)
	}
	defer func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(m.endings, o.Keeper)
	}()
	m.wire.send(o)
	var impatient <-chan time.Time
	for stop := ctx.Done(); ; {
		select {
		case <-stop:
			m.wire.send(order{Keeper: o.Keeper})
			stop, impatient = nil, time.After(stopping)
		case <-impatient:
			return ctx.Err()
		case <-m.left:
			return errors.New("its agent is gone: " + m.Problem)
		case end := <-ended:
			if end.Error == "" {
				return nil
			}
			return errors.New(shared.Shorten(shared.Printable(end.Error), longestError))
		}
	}
}
