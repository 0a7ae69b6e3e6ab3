package store

import (
	"bytes"
	"compress/gzip"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/trace"
)

// ErrNoTrace says that the store has no trace of a run.
var ErrNoTrace error = refusal{fs.ErrNotExist, "this run has no trace here: one is stored when a run with --trace ends, and a JSON or HTML export does not hold it"}

// PackedTrace is a trace as it is stored and sent: its binary form, compressed by gzip.
type PackedTrace []byte

// Unpack checks and returns the trace.
func (p PackedTrace) Unpack() (*trace.Trace, error) {
	var encoded []byte
	unpacker, err := gzip.NewReader(bytes.NewReader(p))
	if err == nil {
		encoded, err = io.ReadAll(io.LimitReader(unpacker, trace.MostBytes+1))
	}
	if err != nil {
		return nil, fmt.Errorf("the trace is damaged: %w", err)
	}
	return trace.Decode(encoded)
}

// KeepTrace stores the trace of a run under way. Its owner then adds the event that says so.
func (r *Run) KeepTrace(ctx context.Context, t *trace.Trace) error {
	if r.Unstored != nil {
		return r.Unstored
	}
	encoded := t.Encode()
	if _, err := trace.Decode(encoded); err != nil { // a page must not offer what it cannot show
		return err
	}
	_, err := r.store.db.ExecContext(ctx, "INSERT INTO traces VALUES (?, ?)", r.id, pack(bytes.NewReader(encoded)))
	return err
}

// AttachTrace gives an imported run its trace, unless it has one.
func (s *Store) AttachTrace(ctx context.Context, id string, packed PackedTrace, summary *shared.TraceSummary) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		inserted, err := tx.ExecContext(ctx, "INSERT OR IGNORE INTO traces SELECT id, ? FROM runs WHERE id = ?", []byte(packed), id)
		if err != nil {
			return err
		}
		if n, err := inserted.RowsAffected(); n == 0 {
			return err
		}
		return appendEvents(ctx, tx, id, shared.Event{Time: time.Now(), Traced: summary})
	})
}

// PackedTrace returns the trace of a run, or [ErrNoTrace].
func (s *Store) PackedTrace(ctx context.Context, id string) (PackedTrace, error) {
	var packed []byte
	switch err := s.db.QueryRowContext(ctx, "SELECT gzipped FROM runs LEFT JOIN traces ON run = id WHERE id = ?", id).Scan(&packed); {
	case errors.Is(err, sql.ErrNoRows):
		return nil, NotFoundError{id}
	case err == nil && packed == nil:
		return nil, ErrNoTrace
	default:
		return packed, err
	}
}

// Trace is [Store.PackedTrace], unpacked.
func (s *Store) Trace(ctx context.Context, id string) (*trace.Trace, error) {
	packed, err := s.PackedTrace(ctx, id)
	if err != nil {
		return nil, err
	}
	return packed.Unpack()
}
