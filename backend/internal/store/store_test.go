package store

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openIn(t *testing.T, dir string) *Store {
	s := must(Open(t.Context(), dir))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestEventsComeBackInOrderWithOnlyTheLatestProgress(t *testing.T) {
	s, ctx := openIn(t, filepath.Join(t.TempDir(), "odd ?name#%20")), t.Context()
	run := must(s.Create(ctx, shared.Spec{Suite: "hpl"}, shared.System{}))
	defer run.Release()
	section := shared.Section{Name: "HPL", Finished: time.Now(), Figures: []shared.Figure{{Key: "residual", Value: shared.Real(math.NaN())}}}
	must(run.Append(ctx, []shared.Event{
		{Planned: &shared.Plan{Sections: []shared.Section{{Name: "HPL"}}}},
		{Progress: &shared.Progress{Done: 0.1}}, {Section: &section}, {Progress: &shared.Progress{Done: 0.2}},
	}, shared.Summary{ID: run.id, Status: shared.Running}))

	if events, ended, err := s.Encoded(ctx, run.id, 2); err != nil || ended || len(events) != 2 || events[0].Seq != 4 || events[1].Seq != 5 {
		t.Errorf("after 2 come %+v; ended: %t, error: %v", events, ended, err)
	}
	if r := must(s.Result(ctx, run.id)); r.Progress.Done != 0.2 || r.Value("residual").String() != "NaN" {
		t.Errorf("the result is %+v", r)
	}
	if _, err := s.Result(ctx, "none"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an unknown run gives %v", err)
	}
}

func TestOnlyARunWhoseOwnerHasGoneIsInterrupted(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	owner, here, elsewhere := openIn(t, dir), openIn(t, dir), openIn(t, dir)
	elsewhere.host = "another host"
	expect := func(s *Store, want shared.Status, when string) {
		t.Helper()
		if got := must(s.Search(ctx, Query{})).Runs[0].Status; got != want {
			t.Errorf("%s: %s, want %s", when, got, want)
		}
	}
	age := func() { must(owner.db.ExecContext(ctx, "UPDATE runs SET heartbeat = 1")) }

	run := must(owner.Create(ctx, shared.Spec{}, shared.System{}))
	age()
	expect(here, shared.Queued, "locked, with an old heartbeat")
	run.Release()
	expect(here, shared.Interrupted, "released")

	must(owner.Create(ctx, shared.Spec{}, shared.System{})).Release()
	expect(elsewhere, shared.Queued, "on another host, with a fresh heartbeat")
	age()
	expect(elsewhere, shared.Interrupted, "on another host, with an old heartbeat")
}

// A run that stays under way holds up the queue of its host for ever.
func TestARunEndsWhateverItsEventsSay(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	owner, elsewhere := openIn(t, dir), openIn(t, dir)
	elsewhere.host = "another host"
	revived := must(owner.Create(ctx, shared.Spec{}, shared.System{}))
	must(owner.db.ExecContext(ctx, "UPDATE runs SET heartbeat = 1"))
	if r := must(elsewhere.Result(ctx, revived.id)); r.Status != shared.Interrupted {
		t.Fatalf("while its owner is suspended, a run is %s", r.Status)
	}
	must(revived.Append(ctx, nil, shared.Summary{ID: revived.id, Status: shared.Running}))
	revived.Release()

	damaged := must(owner.Create(ctx, shared.Spec{}, shared.System{}))
	must(owner.db.ExecContext(ctx, "UPDATE events SET body = '{' WHERE run = ?", damaged.id))
	damaged.Release()

	next := must(owner.Create(ctx, shared.Spec{}, shared.System{}))
	defer next.Release()
	if behind, ended := must(next.Behind(ctx)), must(owner.Search(ctx, Query{Status: "interrupted"})).Total; behind || ended != 2 {
		t.Errorf("%d runs of 2 are interrupted, and the next waits: %v", ended, behind)
	}
}

func TestManyOpenANewStoreAtOnce(t *testing.T) {
	dir, tokens := t.TempDir(), make([]string, 10)
	var all sync.WaitGroup
	for i := range tokens {
		all.Go(func() {
			s := openIn(t, dir)
			must(s.Create(t.Context(), shared.Spec{}, shared.System{})).Release()
			tokens[i] = must(s.Token(t.Context()))
		})
	}
	all.Wait()
	if runs := must(openIn(t, dir).Search(t.Context(), Query{})).Runs; len(runs) != len(tokens) || strings.Join(tokens, "") != strings.Repeat(tokens[0], len(tokens)) {
		t.Errorf("%d runs, and the tokens %v", len(runs), tokens)
	}
}

func TestANewerStoreIsRefused(t *testing.T) {
	dir := t.TempDir()
	must(openIn(t, dir).db.ExecContext(t.Context(), "PRAGMA user_version = 99"))
	if _, err := Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "use a newer flopdeck") {
		t.Errorf("error %v", err)
	}
}

func TestAStoreThatCannotBeOpenedSaysWhy(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink("gone/flopdeck.db", filepath.Join(dir, "flopdeck.db")); err != nil { // unlike a mode, this stops root too
		t.Skip(err)
	}
	if _, err := Open(t.Context(), dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("error %v", err)
	}
}
