package store

import "context"

// Encoded is an event as it is stored, for those who only pass it on.
type Encoded struct {
	Seq  int
	Slot string
	JSON []byte
}

// Encoded returns a run's events after a sequence number. It also tells of a run that has been deleted since.
func (s *Store) Encoded(ctx context.Context, id string, after int) (events []Encoded, err error) {
	s.markOrphans(ctx)
	var exists bool
	if err := s.db.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM runs WHERE id = ?)", id).Scan(&exists); err != nil {
		return nil, err
	} else if !exists {
		return nil, NotFoundError{id}
	}
	rows, err := s.db.QueryContext(ctx, "SELECT seq, coalesce(slot, ''), body FROM events WHERE run = ? AND seq > ? ORDER BY seq", id, after)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var e Encoded
		if err := rows.Scan(&e.Seq, &e.Slot, &e.JSON); err != nil {
			return nil, err
		}
		events = append(events, e)
	}
	return events, rows.Err()
}
