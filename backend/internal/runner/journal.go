package runner

import (
	"context"
	"sync"
	"time"

	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

const (
	// batchInterval is the longest that an event waits for the store. Viewers are to see it within a second.
	batchInterval = 500 * time.Millisecond
	// idleInterval is the time between writes without events, which show that the run is alive and fetch a request to cancel.
	idleInterval = time.Second
)

// journal writes a run's events in batches, so that a slow disk never holds up the supervision of ranks.
type journal struct {
	run    *store.Run
	cancel func()
	urgent chan struct{}
	done   chan error

	mu      sync.Mutex
	pending []shared.Event
	summary shared.Summary
}

func startJournal(ctx context.Context, run *store.Run, summary shared.Summary, cancel func()) *journal {
	j := &journal{run: run, cancel: cancel, summary: summary, urgent: make(chan struct{}, 1), done: make(chan error)}
	go func() {
		tick, written := time.Tick(batchInterval), time.Now()
		for open := true; open; {
			select {
			case <-tick:
				if j.idle() && time.Since(written) < idleInterval-batchInterval/2 {
					continue
				}
			case _, open = <-j.urgent:
			}
			written = time.Now()
			// A batch that fails is tried again with the next, so only the last error counts.
			if err := j.flush(ctx); !open {
				j.done <- err
			}
		}
	}()
	return j
}

// add takes an event, and the result that it has led to.
func (j *journal) add(e shared.Event, result *shared.Result) {
	j.mu.Lock()
	j.pending = append(j.pending, e)
	if e.Progress == nil && e.Cases == nil && e.Profile == nil { // most events are of these kinds, which a summary does not show
		j.summary = result.Summary()
	}
	j.mu.Unlock()
	if e.Cases == nil && e.Slot() == "" {
		select {
		case j.urgent <- struct{}{}:
		default:
		}
	}
}

func (j *journal) idle() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return len(j.pending) == 0
}

func (j *journal) flush(ctx context.Context) error {
	j.mu.Lock()
	batch, summary := j.pending, j.summary
	j.pending = nil
	j.mu.Unlock()
	cancelled, err := j.run.Append(ctx, batch, summary)
	if err != nil {
		j.mu.Lock()
		j.pending = withoutReplaced(append(batch, j.pending...))
		j.mu.Unlock()
	} else if cancelled {
		j.cancel()
	}
	return err
}

// withoutReplaced drops the events that the store would, so that days on a full disk do not fill the memory too.
func withoutReplaced(events []shared.Event) (kept []shared.Event) {
	last := map[string]int{}
	for i, e := range events {
		last[e.Slot()] = i
	}
	for i, e := range events {
		if slot := e.Slot(); slot == "" || last[slot] == i {
			kept = append(kept, e)
		}
	}
	return kept
}

// close writes what is left.
func (j *journal) close() error {
	close(j.urgent)
	return <-j.done
}
