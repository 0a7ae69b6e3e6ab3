package store

import (
	"database/sql"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

func TestAStoreFromBeforeBaselinesTakesOne(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	db := must(sql.Open("sqlite", filepath.Join(dir, "flopdeck.db")))
	must(db.ExecContext(ctx, strings.Join(migrations[:3], ";")+`; PRAGMA user_version = 3;
		INSERT INTO runs VALUES ('old', 1, 'oak', 1, 1, 0, 0, '{"id":"old","suite":"hpl"}'), ('new', 2, 'oak', 1, 1, 0, 0, '{"id":"new"}')`))
	_ = db.Close()
	s := openIn(t, dir)
	expect := func(err, want error) {
		t.Helper()
		if !errors.Is(err, want) {
			t.Fatalf("%v, want %v", err, want)
		}
	}
	expect(s.SaveBaseline(ctx, "good", "old", false), nil)
	if all := must(s.Baselines(ctx)); len(all) != 1 || all[0].Name != "good" || all[0].Run.Suite != "hpl" {
		t.Errorf("the baselines are %+v", all)
	}
	expect(s.SaveBaseline(ctx, "good", "new", false), fs.ErrExist)
	expect(s.SaveBaseline(ctx, "other", "none", false), fs.ErrNotExist)
	expect(s.SaveBaseline(ctx, "a/b", "new", false), fs.ErrInvalid)
	expect(s.SaveBaseline(ctx, strings.Repeat("x", 61), "new", false), fs.ErrInvalid)
	expect(s.SaveBaseline(ctx, "old", "new", false), fs.ErrInvalid)
	expect(s.Delete(ctx, "old"), fs.ErrExist)
	expect(s.SaveBaseline(ctx, "good", "new", true), nil)
	expect(s.Delete(ctx, "old"), nil)
	expect(s.DeleteBaseline(ctx, "good"), nil)
	expect(s.DeleteBaseline(ctx, "good"), fs.ErrNotExist)
	expect(s.Delete(ctx, "new"), nil)
}
