package e2e

import (
	"database/sql"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite" // the driver

	"github.com/flopdeck/flopdeck/shared"
)

// expectSoundStore has SQLite check every page and index of the user's store.
func (u user) expectSoundStore() {
	u.t.Helper()
	db, err := sql.Open("sqlite", "file:"+filepath.Join(u.data, "flopdeck.db")+"?_pragma=busy_timeout(30000)")
	if err != nil {
		u.t.Fatal(err)
	}
	defer db.Close()
	var verdict string
	if err := db.QueryRowContext(u.t.Context(), "PRAGMA integrity_check").Scan(&verdict); err != nil || verdict != "ok" {
		u.t.Errorf("the store's integrity is %q: %v", verdict, err)
	}
}

// expectCrowdKept starts ten runs at once on a new store. Place may give each another queue or host.
func expectCrowdKept(t *testing.T, place func(u user, number int) user) {
	u := newUser(t)
	u.data = filepath.Join(u.data, "not", "yet")
	var crowd []*started
	for number := range 10 {
		crowd = append(crowd, place(u, number).start(strings.Fields("run dgemm --n 40 --np 1 --format json")...))
	}
	printed := map[string]shared.Value{}
	for _, process := range crowd {
		var r shared.Result
		if got := process.wait(); got.status != 0 || json.Unmarshal([]byte(got.stdout), &r) != nil {
			t.Fatalf("one of the ten exited with %d:\n%s", got.status, got.stderr)
		}
		printed[r.ID] = r.Headlines()[0].Value
	}
	stored := u.runs()
	if len(stored) != len(crowd) {
		t.Fatalf("%d runs of %d are kept", len(stored), len(crowd))
	}
	for _, run := range stored {
		if run.Status != shared.Finished || run.Headlines[0].Value != printed[run.ID] {
			t.Errorf("the store has %+v for a run that printed %v", run, printed[run.ID])
		}
	}
	if files, _ := filepath.Glob(filepath.Join(u.data, "*")); len(files) != 1 {
		t.Errorf("the store's folder holds %v", files)
	}
	u.expectSoundStore()
}

func withOwnQueue(u user, _ int) user {
	u.temp = u.t.TempDir()
	return u
}

func TestTenProcessesStartAtOnceOnANewStore(t *testing.T) {
	t.Parallel()
	expectCrowdKept(t, withOwnQueue)
}
