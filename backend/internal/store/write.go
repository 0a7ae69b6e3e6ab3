package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

func (s *Store) write(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}

// changeRow runs a statement on the row with a key, and returns missing if there is none.
func (s *Store) changeRow(ctx context.Context, statement, key string, missing error) error {
	changed, err := s.db.ExecContext(ctx, statement, key)
	if err != nil {
		return err
	}
	if n, _ := changed.RowsAffected(); n == 0 {
		return missing
	}
	return nil
}

// appendEvents numbers and adds events.
func appendEvents(ctx context.Context, tx *sql.Tx, id string, events ...shared.Event) error {
	var seq int
	if err := tx.QueryRowContext(ctx, "SELECT seq FROM runs WHERE id = ?", id).Scan(&seq); err != nil {
		if errors.Is(err, sql.ErrNoRows) {
			return NotFoundError{id}
		}
		return err
	}
	for _, e := range events {
		seq++
		e.Seq = seq
		body, err := json.Marshal(e)
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, "INSERT OR REPLACE INTO events VALUES (?, ?, nullif(?, ''), ?)", id, seq, e.Slot(), string(body)); err != nil {
			return err
		}
	}
	_, err := tx.ExecContext(ctx, "UPDATE runs SET seq = ? WHERE id = ?", seq, id)
	if err == nil && slices.ContainsFunc(events, func(e shared.Event) bool { return e.Entered != nil || e.Joined != nil }) {
		err = relist(ctx, tx, id) // the list shows the names that the owner entered, and the CPU of the hosts
	}
	return err
}

// setSummary counts as a sign of life of the run's owner.
func setSummary(ctx context.Context, tx *sql.Tx, summary shared.Summary) error {
	_, err := tx.ExecContext(ctx, "UPDATE runs SET ended = ?, heartbeat = ? WHERE id = ?", summary.Status.Ended(), time.Now().UnixNano(), summary.ID)
	if err != nil {
		return err
	}
	return list(ctx, tx, summary)
}
