package server

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/store"
)

// The pauses between two looks at the store. A run that has ended changes only when another process edits or deletes it.
const (
	runningPause = 100 * time.Millisecond
	endedPause   = 2 * time.Second
)

// A tail follows one run in the store for all its viewers. They share its encoded events,
// and each reads at its own pace, so none can hold up another.
type tail struct {
	viewers int // guarded by the mutex of tails
	// alive ends when the run is deleted, the last viewer leaves or the server stops.
	alive context.Context
	stop  context.CancelCauseFunc
	// loaded is closed when the events so far have been read.
	loaded chan struct{}
	// edited cuts a pause short.
	edited chan struct{}

	mu      sync.Mutex
	events  []store.Encoded
	changed chan struct{} // closed, and replaced, when events come
}

// tails holds the runs that somebody is watching.
type tails struct {
	mu    sync.Mutex
	byRun map[string]*tail
}

// join waits for its own run alone, so that loading a large one keeps nobody from another.
func (all *tails) join(ctx context.Context, s *store.Store, id string) (t *tail, leave func(), err error) {
	all.mu.Lock()
	if t = all.byRun[id]; t == nil {
		t = &tail{loaded: make(chan struct{}), edited: make(chan struct{}, 1), changed: make(chan struct{})}
		t.alive, t.stop = context.WithCancelCause(ctx)
		go t.follow(s, id)
		if all.byRun == nil {
			all.byRun = map[string]*tail{}
		}
		all.byRun[id] = t
	}
	t.viewers++
	all.mu.Unlock()
	leave = func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		if t.viewers--; t.viewers == 0 {
			t.stop(nil)
			delete(all.byRun, id)
		}
	}
	select {
	case <-t.loaded:
	case <-t.alive.Done():
	}
	if err := context.Cause(t.alive); err != nil {
		leave()
		return nil, nil, err
	}
	return t, leave, nil
}

// refresh shows a run's viewers an edit at once.
func (all *tails) refresh(id string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if t := all.byRun[id]; t != nil {
		select {
		case t.edited <- struct{}{}:
		default:
		}
	}
}

func (all *tails) viewers() (count int) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, t := range all.byRun {
		count += t.viewers
	}
	return count
}

func (t *tail) follow(s *store.Store, id string) {
	events, ended, err := s.Encoded(t.alive, id, 0)
	if err != nil {
		t.stop(err)
		return
	}
	last := t.add(events, 0)
	close(t.loaded)
	for {
		pause := runningPause
		if ended {
			pause = endedPause
		}
		select {
		case <-t.alive.Done():
			return
		case <-t.edited:
		case <-time.After(pause):
		}
		// A busy or unreachable store is simply asked again.
		if events, ended, err = s.Encoded(t.alive, id, last); err == nil {
			last = t.add(events, last)
		} else if errors.Is(err, fs.ErrNotExist) {
			t.stop(err)
		}
	}
}

// add takes the events after a sequence number, and returns the one to go on from.
func (t *tail) add(fresh []store.Encoded, after int) int {
	if len(fresh) == 0 {
		return after
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	replaced := map[string]bool{}
	for _, e := range fresh {
		replaced[e.Slot] = e.Slot != ""
	}
	t.events = slices.DeleteFunc(t.events, func(e store.Encoded) bool { return replaced[e.Slot] })
	t.events = append(t.events, fresh...)
	close(t.changed)
	t.changed = make(chan struct{})
	return fresh[len(fresh)-1].Seq
}

// since returns the events after a sequence number, and a channel that is closed when there are more.
func (t *tail) since(seq int) ([]store.Encoded, <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	first := len(t.events)
	for first > 0 && t.events[first-1].Seq > seq {
		first--
	}
	return slices.Clone(t.events[first:]), t.changed
}
