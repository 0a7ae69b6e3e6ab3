package store

import (
	"database/sql"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/trace"
)

func TestAStoreFromBeforeTracesKeepsOneUntilItsRunIsDeleted(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	db := must(sql.Open("sqlite", filepath.Join(dir, "flopdeck.db")))
	must(db.ExecContext(ctx, strings.Join(migrations[:4], ";")+`; PRAGMA user_version = 4;
		INSERT INTO runs VALUES ('old', 1, 'oak', 1, 1, 0, 0, '{"id":"old"}')`))
	_ = db.Close()
	s := openIn(t, dir)
	if _, err := s.Trace(ctx, "old"); !errors.Is(err, ErrNoTrace) {
		t.Errorf("an old run's trace gives %v", err)
	}
	run := must(s.Create(ctx, shared.Spec{}, shared.System{}))
	defer run.Release()
	if run.KeepTrace(ctx, &trace.Trace{}) == nil {
		t.Error("a trace that cannot be read is stored")
	}
	if err := run.KeepTrace(ctx, &trace.Trace{Names: []string{""}, Ranks: []trace.Rank{{End: 5}}}); err != nil || must(s.Trace(ctx, run.id)).Duration() != 5 {
		t.Fatal("the trace does not come back:", err)
	}
	must(run.Append(ctx, []shared.Event{{Ended: &shared.Ending{Status: shared.Finished}}}, shared.Summary{ID: run.id, Status: shared.Finished}))
	var left int
	if err := errors.Join(s.Delete(ctx, run.id), s.db.QueryRowContext(ctx, "SELECT count(*) FROM traces").Scan(&left)); err != nil || left != 0 {
		t.Errorf("deleting the run gives %v, and leaves %d traces", err, left)
	}
}
