package server

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

const tailInterval = 100 * time.Millisecond

// A tail follows one run in the store for all its viewers. Each reads at its own pace, so none can hold up another.
type tail struct {
	viewers int // guarded by the mutex of tails
	stop    func()

	mu      sync.Mutex
	events  []shared.Event
	changed chan struct{} // closed, and replaced, when events come
}

// tails holds the runs that somebody is watching.
type tails struct {
	mu    sync.Mutex
	byRun map[string]*tail
}

func (all *tails) join(ctx context.Context, s *store.Store, id string) (t *tail, leave func(), err error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if t = all.byRun[id]; t == nil {
		t = &tail{changed: make(chan struct{})}
		if t.events, err = s.Events(ctx, id, 0); err != nil {
			return nil, nil, err
		}
		ctx, t.stop = context.WithCancel(ctx)
		go t.follow(ctx, s, id)
		if all.byRun == nil {
			all.byRun = map[string]*tail{}
		}
		all.byRun[id] = t
	}
	t.viewers++
	return t, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		if t.viewers--; t.viewers == 0 {
			t.stop()
			delete(all.byRun, id)
		}
	}, nil
}

func (t *tail) follow(ctx context.Context, s *store.Store, id string) {
	for tick := time.Tick(tailInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		// A busy or unreachable store is simply asked again.
		if fresh, _ := s.Events(ctx, id, t.events[len(t.events)-1].Seq); len(fresh) > 0 {
			t.add(fresh)
		}
	}
}

func (t *tail) add(fresh []shared.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	replaced := map[string]bool{}
	for _, e := range fresh {
		replaced[e.Slot()] = e.Slot() != ""
	}
	t.events = slices.DeleteFunc(t.events, func(e shared.Event) bool { return replaced[e.Slot()] })
	t.events = append(t.events, fresh...)
	close(t.changed)
	t.changed = make(chan struct{})
}

// since returns the events after a sequence number, and a channel that is closed when there are more.
func (t *tail) since(seq int) ([]shared.Event, <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	first := len(t.events)
	for first > 0 && t.events[first-1].Seq > seq {
		first--
	}
	return slices.Clone(t.events[first:]), t.changed
}
