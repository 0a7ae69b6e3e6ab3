package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// mostPoints is about what a chart can tell apart.
const mostPoints = 1000

// History returns the scores of one machine for one figure. Without a host it takes that of the latest run that has
// a score, preferring this store's own. Without a figure it takes HPL, or else the machine's most used one.
func (s *Store) History(ctx context.Context, host, figure string) (h shared.History, err error) {
	h = shared.History{Host: host, Points: []shared.HistoryPoint{}}
	if h.Hosts, err = s.distinct(ctx, "listing", "host", false); err != nil {
		return h, err
	}
	for _, origin := range shared.Origins() {
		if h.Host == "" {
			err := s.db.QueryRowContext(ctx, `SELECT host FROM listing WHERE origin = ? AND host != ''
				AND EXISTS (SELECT 1 FROM scores WHERE scores.n = listing.n) ORDER BY added DESC, n DESC LIMIT 1`, origin).Scan(&h.Host)
			if err != nil && !errors.Is(err, sql.ErrNoRows) {
				return h, err
			}
		}
	}
	var onHost condition
	onHost.and("EXISTS (SELECT 1 FROM scores WHERE measure = id AND host = ? AND host != '')", h.Host)
	measures, err := s.measures(ctx, onHost)
	if h.Figures = menuOf(measures); err != nil || len(measures) == 0 {
		return h, err
	}
	if h.Figure, err = findMeasure(measures, cmp.Or(figure, "HPL_Tflops")); err != nil && figure != "" {
		return h, nil //nolint:nilerr // the machine has no history of that figure, which is an answer
	} else if err != nil {
		h.Figure = measures[0]
	}
	return h, s.readPoints(ctx, &h)
}

func (s *Store) readPoints(ctx context.Context, h *shared.History) error {
	var where condition
	where.scoresOf(h.Figure)
	where.and("scores.host = ?", h.Host)
	if err := s.db.QueryRowContext(ctx, "SELECT count(*) FROM scores WHERE "+where.sql(), where.args...).Scan(&h.Total); err != nil {
		return err
	}
	rows, err := s.db.QueryContext(ctx, `SELECT run, date, title, origin, value, low, high, caveats, work
		FROM scores CROSS JOIN listing USING (n) WHERE `+where.sql()+" ORDER BY date DESC, added DESC, n DESC LIMIT ?", append(where.args, mostPoints)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var (
			p    shared.HistoryPoint
			date sql.NullInt64
		)
		if err := rows.Scan(&p.Run, &date, &p.Title, &p.Origin, &p.Value, &p.Low, &p.High, &p.Caveats, &p.Work); err != nil {
			return err
		}
		if date.Valid {
			p.Date = time.UnixMilli(min(max(date.Int64, firstDate.UnixMilli()), lastDate.UnixMilli())).UTC()
		}
		h.Points = append(h.Points, p)
	}
	slices.Reverse(h.Points)
	for i := 1; i < len(h.Points); i++ {
		before := h.Points[i-1]
		h.Points[i].Changed = !before.Date.IsZero() && h.Points[i].Work != before.Work
	}
	return rows.Err()
}

// JSON holds no date beyond these, which an upload's could be once it is in UTC.
var firstDate, lastDate = time.Date(1, 1, 2, 0, 0, 0, 0, time.UTC), time.Date(9999, 12, 30, 0, 0, 0, 0, time.UTC)
