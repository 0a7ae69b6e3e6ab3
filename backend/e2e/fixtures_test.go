package e2e

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fixtures holds a zip file from each release. In it are a store, that version's JSON export of each
// run in exports, and in answers what it printed for the command line that each file is named for.
const fixtures = "testdata/stores"

// lostFrom returns where a decoded JSON value lacks or has changed something of an old one, or "". New keys are welcome.
func lostFrom(old, now any) string {
	switch old := old.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for key, value := range old {
			if lost := lostFrom(value, fields[key]); lost != "" {
				return "." + key + lost
			}
		}
	case []any:
		items, _ := now.([]any)
		if len(items) != len(old) {
			return fmt.Sprintf(" has %d items, and had %d", len(items), len(old))
		}
		for i := range old {
			if lost := lostFrom(old[i], items[i]); lost != "" {
				return fmt.Sprintf("[%d]%s", i, lost)
			}
		}
	default:
		if old != now {
			return fmt.Sprintf(" is %.200q, and was %.200q", fmt.Sprint(now), fmt.Sprint(old))
		}
	}
	return ""
}

// expectAnswer holds the output of a command line against a file, but for some of its outermost keys.
func (u user) expectAnswer(line, path string, except ...string) {
	u.t.Helper()
	decoded := func(text string) (value any) {
		if json.Unmarshal([]byte(text), &value) != nil {
			return text
		}
		return value
	}
	kept, err := os.ReadFile(path)
	if err != nil {
		u.t.Fatal(err)
	}
	old := decoded(string(kept))
	for _, key := range except {
		delete(old.(map[string]any), key)
	}
	if lost := lostFrom(old, decoded(u.do(line))); lost != "" {
		u.t.Errorf("in the output of %s, %s", line, lost)
	}
}

func TestStoresAndExportsOfEveryReleaseOpenWhole(t *testing.T) {
	t.Parallel()
	for _, name := range filesIn(t, fixtures) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, newcomer := newUser(t), newUser(t)
			archive, err := zip.OpenReader(filepath.Join(fixtures, name))
			if err != nil {
				t.Fatal(err)
			}
			defer archive.Close()
			if err := os.CopyFS(u.data, archive); err != nil {
				t.Fatal(err)
			}
			for _, line := range filesIn(t, filepath.Join(u.data, "answers")) {
				u.expectAnswer(line, filepath.Join(u.data, "answers", line))
			}
			for _, file := range filesIn(t, filepath.Join(u.data, "exports")) {
				id, export := strings.TrimSuffix(file, ".json"), filepath.Join(u.data, "exports", file)
				u.expectAnswer("show --format json "+id, export)
				page := u.do("show --format html " + id)
				if !strings.Contains(page, id) {
					t.Errorf("the page of run %s is\n%.500s", id, page)
				}
				// An import gets an ID and an origin of its own, and an export does not hold the trace.
				changed := []string{"id", "seq", "origin", "trace"}
				if strings.Contains(page, `"sweep":`) { // its table leaves out the IDs of the points, and a note says so
					changed = append(changed, "sections", "notes")
				}
				newcomer.expectAnswer("show --format json "+newcomer.do("import", export), export, changed...)
			}
			u.do("run dgemm --n 40 --np 1")
		})
	}
}

func filesIn(t *testing.T, folder string) []string {
	t.Helper()
	names, err := fs.Glob(os.DirFS(folder), "*")
	if err != nil || len(names) == 0 {
		t.Fatalf("%s has no files: %v", folder, err)
	}
	return names
}

func TestOnlyAddedKeysAreNoLoss(t *testing.T) {
	decoded := func(text string) (value any) {
		_ = json.Unmarshal([]byte(text), &value)
		return value
	}
	for now, want := range map[string]string{
		`{"a": [{"b": 1, "new": 2}], "more": 3}`: "",
		`{"a": [{"b": 2}]}`:                      `.a[0].b is "2", and was "1"`,
		`{"a": [{"c": 1}]}`:                      `.a[0].b is "<nil>", and was "1"`,
		`{"a": []}`:                              ".a has 0 items, and had 1",
	} {
		if got := lostFrom(decoded(`{"a": [{"b": 1}]}`), decoded(now)); got != want {
			t.Errorf("%s gives %q, want %q", now, got, want)
		}
	}
}
