package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"modernc.org/sqlite"
)

// Every connection overwrites what it frees, not only one that deletes: a replaced summary or label holds a run's text too.
func init() {
	sqlite.RegisterConnectionHook(func(conn sqlite.ExecQuerierContext, _ string) error {
		_, err := conn.ExecContext(context.Background(), "PRAGMA secure_delete = ON", nil)
		return err
	})
}

// largestRebuilt is the size in bytes up to which a deletion rebuilds the database, which holds up all who use it.
const largestRebuilt = 128 << 20

// Delete removes runs that have ended, and the texts that they were imported from unless other runs came from those too.
// It goes on past a run that it cannot remove.
func (s *Store) Delete(ctx context.Context, ids ...string) error {
	s.markOrphans(ctx)
	var errs []error
	for _, id := range ids {
		if err := s.remove(ctx, id); err != nil {
			errs = append(errs, err)
		}
	}
	if len(errs) < len(ids) {
		if err := s.rebuild(context.WithoutCancel(ctx)); err != nil {
			errs = append(errs, fmt.Errorf("after deleting, the database could not be rebuilt: %w", err))
		}
	}
	return errors.Join(errs...)
}

// rebuild ends what secure_delete misses: a row that SQLite once moved within a page may have left a copy in the page's unused part.
func (s *Store) rebuild(ctx context.Context) error {
	var size int64
	err := s.db.QueryRowContext(ctx, "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size").Scan(&size)
	if err == nil && size <= largestRebuilt {
		_, err = s.db.ExecContext(ctx, "VACUUM")
	}
	return err
}

func (s *Store) remove(ctx context.Context, id string) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		var ended bool
		switch err := tx.QueryRowContext(ctx, "SELECT ended FROM runs WHERE id = ?", id).Scan(&ended); {
		case errors.Is(err, sql.ErrNoRows):
			return NotFoundError{id}
		case err != nil:
			return err
		case !ended:
			return refusal{ErrUnderWay, fmt.Sprintf("run %s is still under way; cancel it or let it end, and then delete it", id)}
		}
		if err := spareBaseline(ctx, tx, id); err != nil {
			return err
		}
		if err := forgetImport(ctx, tx, id); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, "DELETE FROM events WHERE run = ?1; DELETE FROM runs WHERE id = ?1", id)
		return err
	})
}
