package store

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

func retitle(title string) func(*shared.Label) { return func(l *shared.Label) { l.Title = title } }

func TestALabelOutlastsTheWritesOfItsRun(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	owner, other := openIn(t, dir), openIn(t, dir)
	run := must(owner.Create(ctx, shared.Spec{Suite: "hpl"}, shared.System{}))
	defer run.Release()
	must(other.Relabel(ctx, run.id, retitle("meanwhile")))
	if err := other.Enter(ctx, must(other.Result(ctx, run.id)), map[string]string{"name": "Cellar"}); err != nil {
		t.Fatal(err)
	}
	if err := other.Delete(ctx, run.id); !errors.Is(err, ErrUnderWay) {
		t.Errorf("deleting a run under way gives %v", err)
	}
	must(run.Append(ctx, []shared.Event{{Ended: &shared.Ending{Status: shared.Finished}}}, shared.Summary{ID: run.id, Status: shared.Finished}))
	if listed, whole := must(other.Search(ctx, Query{})).Runs[0], must(other.Result(ctx, run.id)); listed.Label.Title != "meanwhile" || whole.Label.Title != "meanwhile" || listed.System != "Cellar" {
		t.Errorf("the list has %+v, and the run %+v", listed, whole.Label)
	}
}

// importRuns stores runs that have word in their host, their title and their figure.
func importRuns(t *testing.T, s *Store, word, text string, count int) (runs []*shared.Result) {
	for range count {
		r := &shared.Result{
			Status: shared.Finished, Spec: shared.Spec{Suite: "hpl"}, System: shared.System{Host: word}, Label: shared.Label{Title: word},
			Origin: &shared.Origin{Format: "xhpl output", Text: text},
		}
		r.Groups = []shared.Group{{Title: "HPL"}}
		r.Sections = []shared.Section{{Name: "HPL", Figures: []shared.Figure{{Key: word, Group: "HPL", Headline: true, Better: shared.Higher, Value: shared.Real(1)}}}}
		runs = append(runs, r)
	}
	if err := s.Import(t.Context(), text, runs); err != nil {
		t.Fatal(err)
	}
	return runs
}

func TestAnEditKeepsTheRestOfAnImportedLabel(t *testing.T) {
	s, ctx := openIn(t, t.TempDir()), t.Context()
	id := importRuns(t, s, "theirs", "text", 1)[0].ID
	if got := must(s.Relabel(ctx, id, func(l *shared.Label) { l.Note = "mine" })); got.Title != "theirs" || got.Note != "mine" {
		t.Errorf("the label is %+v", got)
	}
	must(s.Relabel(ctx, id, func(l *shared.Label) { *l = shared.Label{} }))
	if got := must(s.Relabel(ctx, id, func(*shared.Label) {})); got.Title != "" {
		t.Errorf("a cleared title came back as %q", got.Title)
	}
}

func TestDeletingLeavesNoTrace(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	s, text := openIn(t, dir), ""
	for range 1000 {
		text += rand.Text()
	}
	neighbours := func(from int) { // so that pages split and rows move
		for i := range 30 {
			importRuns(t, s, fmt.Sprint("kept", from+i), fmt.Sprint(from+i), 1)
		}
	}
	neighbours(0)
	runs := importRuns(t, s, "confidential", text, 2)
	for _, note := range []string{strings.Repeat("confidential ", 700), "confidential"} {
		must(s.Relabel(ctx, runs[0].ID, func(l *shared.Label) { l.Note, l.Tags = note, []string{"confidential"} }))
	}
	neighbours(100)
	var packed []byte
	if err := s.db.QueryRowContext(ctx, "SELECT gzipped FROM originals WHERE digest = ?", digest(text)).Scan(&packed); err != nil {
		t.Fatal(err)
	}
	traces := map[string][]byte{"words": []byte("confidential"), "ID": []byte(runs[0].ID), "digest": digest(text), "text": packed[len(packed)-32:]}
	expectTraces := func(want bool) {
		t.Helper()
		file := must(os.ReadFile(filepath.Join(dir, "flopdeck.db")))
		for name, trace := range traces {
			if bytes.Contains(file, trace) != want {
				t.Errorf("the file holds the run's %s: %v", name, !want)
			}
		}
	}
	expectTraces(true)

	if err := s.Delete(ctx, runs[0].ID); err != nil || must(s.Whole(ctx, runs[1].ID)).Origin.Text != text {
		t.Errorf("the file's other run lost its text, or %v", err)
	}
	if err := s.remove(ctx, runs[1].ID); err != nil { // as in a store too large to rebuild
		t.Error(err)
	}
	if bytes.Contains(must(os.ReadFile(filepath.Join(dir, "flopdeck.db"))), traces["text"]) {
		t.Error("the text was not overwritten")
	}
	if err := s.Delete(ctx, importRuns(t, s, "confidential", "another text", 1)[0].ID); err != nil {
		t.Error(err)
	}
	expectTraces(false)
	var free int
	if err := s.db.QueryRowContext(ctx, "PRAGMA freelist_count").Scan(&free); err != nil || free > 0 {
		t.Errorf("the file was not rebuilt: %d free pages, %v", free, err)
	}
	if err := s.Delete(ctx, runs[0].ID); !errors.Is(err, fs.ErrNotExist) || len(must(s.Search(ctx, Query{})).Runs) != 60 {
		t.Errorf("deleting again gives %v, or other runs have gone", err)
	}
	if again := importRuns(t, s, "confidential", text, 2)[0]; again.ID == runs[0].ID || must(s.Whole(ctx, again.ID)).Origin.Text != text {
		t.Error("importing again revives the old link, or lacks the text")
	}
}
