package store

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// Baseline is a run that has been given a name, by which others are judged against it.
type Baseline struct {
	Name  string         `json:"name"`
	Saved time.Time      `json:"saved"`
	Run   shared.Summary `json:"run"`
}

// SaveBaseline names a run. A name that is taken moves to it only if replace is set.
func (s *Store) SaveBaseline(ctx context.Context, name, id string, replace bool) error {
	if err := checkName("baseline", name); err != nil {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		var exists, shadows, taken bool
		err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM runs WHERE id = ?2), EXISTS (SELECT 1 FROM runs WHERE id = ?1),
			EXISTS (SELECT 1 FROM baselines WHERE name = ?1 AND run != ?2)`, name, id).Scan(&exists, &shadows, &taken)
		switch {
		case err != nil:
			return err
		case !exists:
			return NotFoundError{id}
		case shadows:
			return refusal{fs.ErrInvalid, fmt.Sprintf("%s is the ID of a run, so it cannot be a baseline's name", name)}
		case taken && !replace:
			return refusal{fs.ErrExist, fmt.Sprintf("another run is the baseline %q already; --replace gives the name to this one", name)}
		}
		_, err = tx.ExecContext(ctx, "INSERT OR REPLACE INTO baselines VALUES (?, ?, ?)", name, id, time.Now().UnixNano())
		return err
	})
}

// Baselines returns all, by name.
func (s *Store) Baselines(ctx context.Context) ([]Baseline, error) {
	return decodeAll[Baseline](ctx, s.db, `
		SELECT json_object('name', name, 'saved', strftime('%FT%TZ', saved / 1000000000, 'unixepoch'), 'run', json(summary))
		FROM baselines JOIN runs ON runs.id = run ORDER BY name`)
}

// DeleteBaseline forgets a name, and keeps its run.
func (s *Store) DeleteBaseline(ctx context.Context, name string) error {
	missing := refusal{fs.ErrNotExist, fmt.Sprintf("there is no baseline named %q; flopdeck baseline list shows those that there are", name)}
	return s.changeRow(ctx, "DELETE FROM baselines WHERE name = ?", name, missing)
}

// spareBaseline refuses to let a run go that a baseline stands on.
func spareBaseline(ctx context.Context, tx *sql.Tx, id string) error {
	names, err := decodeAll[string](ctx, tx, "SELECT json_quote(name) FROM baselines WHERE run = ? ORDER BY name", id)
	if len(names) > 0 {
		quoted := "'" + strings.Join(names, "' '") + "'"
		return refusal{fs.ErrExist, fmt.Sprintf("run %s is saved as a baseline; delete that first: flopdeck baseline delete %s", id, quoted)}
	}
	return err
}
