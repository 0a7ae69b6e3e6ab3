package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// Run is the owner's hold on a run. If it is released before the run has ended, the run counts as interrupted.
type Run struct {
	// Created is the run's first event.
	Created shared.Event
	Release func()
	// Unstored says why the store does not have the run, if it does not.
	Unstored error
	store    *Store
	id       string
}

// Create adds a queued run, owned by this process.
func (s *Store) Create(ctx context.Context, spec shared.Spec, system shared.System) (*Run, error) {
	r := &Run{store: s, id: unguessable()}
	r.Created = shared.Event{Time: time.Now(), Created: &shared.Creation{ID: r.id, Spec: spec, System: system}}
	err := s.full
	if err == nil {
		err = r.insert(ctx)
	}
	if s.lenient && isFull(err) {
		r.Unstored, r.Release, err = err, func() {}, nil
	}
	return r, err
}

func (r *Run) insert(ctx context.Context) (err error) {
	if r.Release, err = r.store.claim(r.id); err != nil {
		return err
	}
	if err = r.store.write(ctx, func(tx *sql.Tx) error {
		return r.store.insertRun(ctx, tx, fold([]shared.Event{r.Created}).Summary(), r.Created)
	}); err != nil {
		r.Release()
	}
	return err
}

// insertRun adds a run with its first events, and the summary that they lead to.
func (s *Store) insertRun(ctx context.Context, tx *sql.Tx, summary shared.Summary, events ...shared.Event) error {
	if _, err := tx.ExecContext(ctx, "INSERT INTO runs (id, created, host, heartbeat, summary) VALUES (?, ?, ?, 0, '')", summary.ID, events[0].Time.UnixNano(), s.host); err != nil {
		return err
	}
	return errors.Join(appendEvents(ctx, tx, summary.ID, events...), setSummary(ctx, tx, summary))
}

// Append adds events, all or none, with the summary that they lead to. It counts as a heartbeat,
// and reports whether somebody has asked to cancel the run.
func (r *Run) Append(ctx context.Context, events []shared.Event, summary shared.Summary) (cancel bool, err error) {
	if r.Unstored != nil {
		return false, r.Unstored
	}
	err = r.store.write(ctx, func(tx *sql.Tx) error {
		if err := appendEvents(ctx, tx, r.id, events...); err != nil {
			return err
		}
		stored, err := storedSummary(ctx, tx, r.id)
		if err != nil {
			return err
		}
		// Other processes edit these, unknown to the run's owner.
		summary.Label, summary.System, summary.CPU = stored.Label, stored.System, stored.CPU
		return errors.Join(setSummary(ctx, tx, summary), tx.QueryRowContext(ctx, "SELECT cancel FROM runs WHERE id = ?", r.id).Scan(&cancel))
	})
	return cancel, err
}

// Behind reports whether an earlier run of this store is still waiting or running on this host.
// One on agents or through ssh does not count: if it needs this host too, it takes its lock. Nor does a sweep, whose points queue.
func (r *Run) Behind(ctx context.Context) (behind bool, err error) {
	r.store.markOrphans(ctx)
	err = r.store.db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM runs WHERE NOT ended AND host = ? AND created < ?
		AND coalesce(summary ->> 'route', '') NOT IN ('agents', 'ssh') AND summary ->> 'sweep' IS NULL)`,
		r.store.host, r.Created.Time.UnixNano()).Scan(&behind)
	return behind && r.Unstored == nil, err // on a full disk, a run whose owner has gone cannot be marked so
}

// Cancel asks the owner of a run to stop it. That has no effect on a run that has ended.
func (s *Store) Cancel(ctx context.Context, id string) error {
	return s.changeRow(ctx, "UPDATE runs SET cancel = 1 WHERE id = ?", id, NotFoundError{id})
}
