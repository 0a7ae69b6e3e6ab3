package store

import (
	"context"
	"database/sql"
	"encoding/json"

	"github.com/flopdeck/flopdeck/shared"
)

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// decodeAll runs a query whose one column is JSON.
func decodeAll[T any](ctx context.Context, q querier, query string, args ...any) ([]T, error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	values := []T{}
	for rows.Next() {
		var (
			body  []byte
			value T
		)
		if err := rows.Scan(&body); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(body, &value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}

func eventsOf(ctx context.Context, q querier, id string) ([]shared.Event, error) {
	events, err := decodeAll[shared.Event](ctx, q, "SELECT body FROM events WHERE run = ? ORDER BY seq", id)
	if err == nil && len(events) == 0 {
		return nil, NotFoundError{id}
	}
	return events, err
}

func fold(events []shared.Event) *shared.Result {
	result := &shared.Result{}
	for _, e := range events {
		result.Apply(e)
	}
	return result
}

// Result returns a run as it stands.
func (s *Store) Result(ctx context.Context, id string) (*shared.Result, error) {
	s.markOrphans(ctx)
	events, err := eventsOf(ctx, s.db, id)
	if err != nil {
		return nil, err
	}
	return fold(events), nil
}

func storedSummary(ctx context.Context, tx *sql.Tx, id string) (shared.Summary, error) {
	summaries, err := decodeAll[shared.Summary](ctx, tx, "SELECT summary FROM runs WHERE id = ?", id)
	if err != nil {
		return shared.Summary{}, err
	} else if len(summaries) == 0 {
		return shared.Summary{}, NotFoundError{id}
	}
	return summaries[0], nil
}
