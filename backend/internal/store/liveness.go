package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/flopdeck/flopdeck/shared"
)

// A process shows that it is alive by holding a lock, which the system frees however the process ends.
// Locks are trusted only on their own host; for other hosts the age of the heartbeat counts.
const staleHeartbeat = 2 * time.Minute

var (
	errClaimed = errors.New("another process holds the lock")
	errWritten = errors.New("the run has been written to since")
)

func (s *Store) lockPath(name string) string { return filepath.Join(s.dir, name+".lock") }

func (s *Store) claim(name string) (release func(), err error) {
	lock := flock.New(s.lockPath(name))
	if got, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !got {
		return nil, errClaimed
	}
	return func() {
		_ = lock.Close()
		_ = os.Remove(lock.Path())
	}, nil
}

// claimed reports whether a process holds a lock. When in doubt, it does.
func (s *Store) claimed(name string) bool {
	lock := flock.New(s.lockPath(name), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	got, err := lock.TryRLock()
	return !got && !errors.Is(err, fs.ErrNotExist)
}

// markOrphans ends the runs whose owner has gone. If it cannot, a later reader will.
func (s *Store) markOrphans(ctx context.Context) {
	type run struct {
		ID, Host  string
		Heartbeat int64
	}
	runs, _ := decodeAll[run](ctx, s.db, "SELECT json_object('id', id, 'host', host, 'heartbeat', heartbeat) FROM runs WHERE NOT ended")
	for _, r := range runs {
		if r.Host == s.host && s.claimed(r.ID) || r.Host != s.host && time.Since(time.Unix(0, r.Heartbeat)) < staleHeartbeat {
			continue
		}
		if s.write(ctx, func(tx *sql.Tx) error { return interrupt(ctx, tx, r.ID, time.Unix(0, r.Heartbeat)) }) == nil {
			_ = os.Remove(s.lockPath(r.ID))
		}
	}
}

// interrupt ends a run, unless its owner has written since lastSeen, as when it ended in the moment before its lock was tried.
// The events cannot tell that: an owner that was taken for gone may have come back, and gone again.
func interrupt(ctx context.Context, tx *sql.Tx, id string, lastSeen time.Time) error {
	var abandoned bool
	err := tx.QueryRowContext(ctx, "SELECT NOT ended AND heartbeat = ? FROM runs WHERE id = ?", lastSeen.UnixNano(), id).Scan(&abandoned)
	if err != nil {
		return err
	} else if !abandoned {
		return errWritten
	}
	summary, err := storedSummary(ctx, tx, id)
	if err != nil {
		return err
	}
	end := shared.Event{Time: lastSeen, Ended: &shared.Ending{Status: shared.Interrupted, Error: "the process that ran it has gone"}}
	summary.Status = shared.Interrupted
	if events, err := eventsOf(ctx, tx, id); err == nil { // a damaged one must not keep the run in the queue
		summary = fold(append(events, end)).Summary()
	}
	return errors.Join(appendEvents(ctx, tx, id, end), setSummary(ctx, tx, summary))
}
