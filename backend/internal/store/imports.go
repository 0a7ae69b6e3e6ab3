package store

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

func digest(text string) []byte {
	hash := sha256.New()
	_, _ = io.Copy(hash, strings.NewReader(text))
	return hash.Sum(nil)
}

// Import stores the runs that were read from a text, all or none, and gives each its ID.
// A run that came from the same text before keeps the ID that it has, and is not stored again.
func (s *Store) Import(ctx context.Context, text string, runs []*shared.Result) error {
	from, original := digest(text), runs[0].Origin.Text // the runs of one text share their original
	packed := pack(strings.NewReader(original))
	return s.write(ctx, func(tx *sql.Tx) error {
		for position, r := range runs {
			err := tx.QueryRowContext(ctx, "SELECT run FROM imports WHERE digest = ? AND uploaded = ? AND position = ?", from, r.Uploaded(), position).Scan(&r.ID)
			if errors.Is(err, sql.ErrNoRows) {
				r.ID = unguessable()
				if _, err = tx.ExecContext(ctx, "INSERT INTO imports VALUES (?, ?, ?, ?)", r.ID, from, r.Uploaded(), position); err == nil {
					err = s.insertWhole(ctx, tx, *r)
				}
			}
			if err != nil {
				return err
			}
		}
		if original == "" {
			return nil
		}
		_, err := tx.ExecContext(ctx, "INSERT OR IGNORE INTO originals VALUES (?, ?)", from, packed)
		return err
	})
}

func (s *Store) insertWhole(ctx context.Context, tx *sql.Tx, r shared.Result) error {
	now, origin := time.Now(), *r.Origin
	origin.Text, r.Origin = "", &origin
	// Each profile is an event of its own, as all together may be larger than a row can be.
	events := []shared.Event{{Time: now, Imported: &r}}
	for i := range r.Profiles {
		events = append(events, shared.Event{Time: now, Profile: &r.Profiles[i]})
	}
	summary := r.Summary()
	r.Profiles = nil
	return s.insertRun(ctx, tx, summary, events...)
}

// Whole is [Store.Result] with the original text of an imported run, as an export needs it.
func (s *Store) Whole(ctx context.Context, id string) (*shared.Result, error) {
	r, err := s.Result(ctx, id)
	if err != nil || r.Origin == nil {
		return r, err
	}
	var packed []byte
	err = s.db.QueryRowContext(ctx, "SELECT gzipped FROM originals JOIN imports USING (digest) WHERE run = ?", id).Scan(&packed)
	if errors.Is(err, sql.ErrNoRows) {
		return r, nil
	} else if err != nil {
		return nil, err
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	_, err = io.Copy(&text, unpacker)
	r.Origin.Text = text.String()
	return r, err
}

// forgetImport removes what was kept of a run's file, if no other run came from it.
func forgetImport(ctx context.Context, tx *sql.Tx, id string) error {
	_, err := tx.ExecContext(ctx, `
		DELETE FROM originals WHERE digest = (SELECT digest FROM imports WHERE run = ?1)
			AND NOT EXISTS (SELECT 1 FROM imports WHERE digest = originals.digest AND run != ?1);
		DELETE FROM imports WHERE run = ?1`, id)
	return err
}
