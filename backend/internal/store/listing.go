package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"

	"golang.org/x/text/cases"

	"github.com/flopdeck/flopdeck/shared"
)

// list stores a run's summary and, if that has changed, the rows by which the run is found and ranked.
func list(ctx context.Context, tx *sql.Tx, s shared.Summary) error {
	body, err := json.Marshal(s)
	if err != nil {
		return err
	}
	var added, n int64
	err = tx.QueryRowContext(ctx, `UPDATE runs SET summary = ?1
		WHERE id = ?2 AND (summary != ?1 OR NOT EXISTS (SELECT 1 FROM listing WHERE run = ?2)) RETURNING created`, string(body), s.ID).Scan(&added)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, "DELETE FROM listing WHERE run = ?", s.ID); err != nil {
		return err
	}
	date := sql.NullInt64{Int64: s.Created.UnixMilli(), Valid: !s.Undated}
	if err := tx.QueryRowContext(ctx, "INSERT INTO listing VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING n", s.ID, added, date,
		s.Origin(), s.Machine(), s.Suite, s.Status, cmp.Or(s.Verdict, noVerdict), s.Ranks, s.Label.Title, words(&s)).Scan(&n); err != nil {
		return err
	}
	for _, tag := range s.Label.Tags {
		if _, err := tx.ExecContext(ctx, "INSERT OR IGNORE INTO tags VALUES (?, ?, ?)", n, tag, s.Origin()); err != nil {
			return err
		}
	}
	return listScores(ctx, tx, n, &s)
}

func words(s *shared.Summary) string {
	var emulated string
	if s.Link != "" {
		emulated = shared.Emulated
	}
	return folded(strings.Join(append([]string{
		s.ID, s.Label.Title, s.Label.Note, s.Host, s.Nodes, s.System, s.CPU, s.Suite, s.Program, s.Preset, s.Transport, s.Imported, s.File, emulated,
	}, s.Label.Tags...), " "))
}

// folded returns text as a search compares it. SQLite would fold the case of ASCII alone.
func folded(text string) string { return cases.Fold().String(shared.Printable(text)) }

// relist makes a run's summary anew from its events.
func relist(ctx context.Context, tx *sql.Tx, id string) error {
	// The other slots hold the progress and the profiles, which may be huge.
	events, err := decodeAll[shared.Event](ctx, tx, `SELECT body FROM events
		WHERE run = ? AND (slot IS NULL OR slot IN ('label', 'judgement', 'shown') OR slot LIKE 'rounds %') ORDER BY seq`, id)
	if err != nil {
		return err
	}
	summary := fold(events).Summary()
	summary.ID = id
	return list(ctx, tx, summary)
}

// listAll brings the runs of an older store into the listing.
func listAll(ctx context.Context, tx *sql.Tx) error {
	summaries, err := decodeAll[shared.Summary](ctx, tx, "SELECT summary FROM runs")
	for _, old := range summaries {
		// One run with a damaged event must not close the store to all others.
		if relist(ctx, tx, old.ID) != nil {
			if err := list(ctx, tx, old); err != nil {
				return err
			}
		}
	}
	return err
}
