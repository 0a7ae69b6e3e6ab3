package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// Search returns a page of the runs that match. A query that cannot be met gives an error that matches fs.ErrInvalid.
func (s *Store) Search(ctx context.Context, q Query) (listing shared.Listing, err error) {
	if err := q.check(); err != nil {
		return listing, err
	}
	s.markOrphans(ctx)
	if q.Figure != "" {
		return s.leaderboard(ctx, q)
	}
	where, limit := q.filter(), q.Limit
	if limit == 0 {
		limit = -1
	}
	if err := s.db.QueryRowContext(ctx, "SELECT count(*) FROM listing WHERE "+where.sql(), where.args...).Scan(&listing.Total); err != nil {
		return listing, err
	}
	// The summaries are fetched for the page alone, and not for all that is sorted.
	listing.Runs, err = decodeAll[shared.Summary](ctx, s.db, fmt.Sprintf(`
		SELECT (SELECT summary FROM runs WHERE id = run)
		FROM (SELECT * FROM listing WHERE n IN (SELECT n FROM listing WHERE %s ORDER BY %s LIMIT ? OFFSET ?)) ORDER BY %[2]s`,
		where.sql(), q.order()), append(where.args, limit, q.Offset)...)
	return listing, err
}

// Menus returns the values that the runs have, by which they can be filtered and ranked.
func (s *Store) Menus(ctx context.Context, uploadsOnly bool) (m shared.Menus, err error) {
	if m.Suites, err = s.distinct(ctx, "listing", "suite", uploadsOnly); err != nil {
		return m, err
	}
	if m.Hosts, err = s.distinct(ctx, "listing", "host", uploadsOnly); err != nil {
		return m, err
	}
	if m.Tags, err = s.distinct(ctx, "tags", "tag", uploadsOnly); err != nil {
		return m, err
	}
	measures, err := s.measures(ctx, visible(uploadsOnly))
	m.Figures = menuOf(measures)
	return m, err
}

func (s *Store) distinct(ctx context.Context, table, column string, uploadsOnly bool) ([]string, error) {
	where := visible(uploadsOnly)
	values, err := decodeAll[string](ctx, s.db, fmt.Sprintf(
		"SELECT json_quote(%s) FROM %s WHERE %s AND %[1]s != '' GROUP BY %[1]s ORDER BY count(*) DESC LIMIT %[4]d", column, table, where.sql(), mostChoices))
	slices.SortFunc(values, func(a, b string) int { return strings.Compare(strings.ToLower(a)+a, strings.ToLower(b)+b) })
	return values, err
}
