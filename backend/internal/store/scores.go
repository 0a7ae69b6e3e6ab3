package store

import (
	"context"
	"database/sql"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// transportInKey finds the word that tells apart the figures of one run's transports.
var transportInKey = sync.OnceValue(func() *regexp.Regexp {
	var names []string
	for _, name := range ranks.TransportNames() {
		names = append(names, regexp.QuoteMeta(name))
	}
	return regexp.MustCompile(`_(?:` + strings.Join(names, "|") + `)(_|$)`)
})

// scores returns the headlines by which a run is ranked, by key. The best of its transports also stands
// under the key without a transport, which is that of imported runs. A run under an emulated link has none.
func scores(s *shared.Summary) map[string]shared.Figure {
	all := map[string]shared.Figure{}
	for _, f := range s.Headlines {
		if !isScore(f) || s.Link != "" || s.Route == shared.RoomRoute {
			continue
		}
		for _, key := range []string{f.Key, transportInKey().ReplaceAllString(f.Key, "$1")} {
			if best, has := all[key]; !has || f.Value.Float() > best.Value.Float() == (f.Better == shared.Higher) {
				all[key] = f
			}
		}
	}
	return all
}

func listScores(ctx context.Context, tx *sql.Tx, n int64, s *shared.Summary) error {
	for key, f := range scores(s) {
		label := f.Label
		if key != f.Key {
			label, _, _ = strings.Cut(label, ", ")
		}
		var measure int64
		if err := tx.QueryRowContext(ctx, "INSERT INTO measures VALUES (NULL, ?, ?, ?, ?, ?, 1) ON CONFLICT DO UPDATE SET runs = runs + 1 RETURNING id",
			key, label, f.Unit, f.Better, s.Origin()).Scan(&measure); err != nil {
			return err
		}
		var caveats []string
		for _, c := range f.Caveats {
			caveats = append(caveats, c.Label)
		}
		low, high := spread(f)
		cores := s.Work[f.Key].Cores
		perCore := sql.NullFloat64{Float64: f.Value.Float() / cores, Valid: cores > 0}
		if _, err := tx.ExecContext(ctx, "INSERT INTO scores VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
			measure, s.Machine(), n, f.Value.Float(), perCore, low, high, strings.Join(caveats, "; "), work(f.Key, s)); err != nil {
			return err
		}
	}
	return nil
}

// isScore reports whether a figure can be ranked and plotted.
func isScore(f shared.Figure) bool {
	return f.Key != "" && f.Verdict != shared.Failed && f.Better.Known() && measurable(f.Value.Float())
}

// measurable is false for what no benchmark measures, such as NaN, or a latency of 0 that would take the first place.
func measurable(x float64) bool { return x > 1e-30 && x < 1e30 }

// spread returns the range of a score's repeats, or zeros.
func spread(f shared.Figure) (low, high float64) {
	if f.Repeats != nil {
		if low, high := f.Repeats.Range(); measurable(low) && measurable(high) {
			return low, high
		}
	}
	return 0, 0
}

// work says what decides whether two scores of one figure are alike.
func work(key string, s *shared.Summary) string {
	parts := []string{s.Work[key].Size}
	if s.Hosts > 1 {
		parts = append(parts, shared.Count(s.Hosts, "host"))
	}
	if s.Ranks > 0 {
		parts = append(parts, shared.Count(s.Ranks, "rank"))
	}
	if s.Threads > 1 {
		parts = append(parts, shared.Count(s.Threads, "thread")+" a rank")
	}
	if s.Kernel != "" {
		parts = append(parts, s.Kernel+" kernel")
	}
	return strings.Join(slices.DeleteFunc(append(parts, s.Transport), func(part string) bool { return part == "" }), " · ")
}
