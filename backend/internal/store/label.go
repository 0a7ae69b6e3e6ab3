package store

import (
	"context"
	"database/sql"
	"io/fs"
	"reflect"
	"slices"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// Relabel lets change edit a run's label, and returns what it has stored.
// A label that breaks a limit gives an error that matches [fs.ErrInvalid].
func (s *Store) Relabel(ctx context.Context, id string, change func(*shared.Label)) (label shared.Label, err error) {
	s.markOrphans(ctx) // first, as a write counts as a sign of life
	err = s.write(ctx, func(tx *sql.Tx) error {
		summary, err := storedSummary(ctx, tx, id)
		if err != nil {
			return err
		}
		label = summary.Label
		label.Tags = slices.Clone(label.Tags)
		if change(&label); reflect.DeepEqual(label, summary.Label) {
			return nil
		}
		if label, err = label.Tidy(); err != nil {
			return refusal{fs.ErrInvalid, err.Error()}
		}
		if err := appendEvents(ctx, tx, id, shared.Event{Time: time.Now(), Labelled: &label}); err != nil {
			return err
		}
		summary.Label = label
		return setSummary(ctx, tx, summary)
	})
	return label, err
}
