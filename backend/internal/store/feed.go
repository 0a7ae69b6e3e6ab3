package store

import (
	"context"
	"database/sql"
	"errors"
)

// Encoded is an event as it is stored, for those who only pass it on.
type Encoded struct {
	Seq  int
	Slot string
	JSON []byte
}

// Encoded returns a run's events after a sequence number, and whether it has ended. It also tells of a run that has been deleted since.
func (s *Store) Encoded(ctx context.Context, id string, after int) (events []Encoded, ended bool, err error) {
	s.markOrphans(ctx)
	if err := s.db.QueryRowContext(ctx, "SELECT ended FROM runs WHERE id = ?", id).Scan(&ended); errors.Is(err, sql.ErrNoRows) {
		return nil, false, NotFoundError{id}
	} else if err != nil {
		return nil, false, err
	}
	rows, err := s.db.QueryContext(ctx, "SELECT seq, coalesce(slot, ''), body FROM events WHERE run = ? AND seq > ? ORDER BY seq", id, after)
	if err != nil {
		return nil, false, err
	}
	defer rows.Close()
	for rows.Next() {
		var e Encoded
		if err := rows.Scan(&e.Seq, &e.Slot, &e.JSON); err != nil {
			return nil, false, err
		}
		events = append(events, e)
	}
	return events, ended, rows.Err()
}
