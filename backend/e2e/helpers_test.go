package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

func needs(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s is not installed", program)
	}
	return path
}

// surely is for the steps of a fixture that fail only on a broken machine.
func surely[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

func saved(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustMention(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%.3000s", want, text)
		}
	}
}

func (u user) with(variables ...string) user {
	u.env = slices.Concat(u.env, variables)
	return u
}

// expectStatus runs flopdeck, and looks for texts on its standard error.
func (u user) expectStatus(status int, args []string, texts ...string) outcome {
	u.t.Helper()
	got := u.try(args...)
	if got.status != status {
		u.t.Fatalf("flopdeck %q exited with %d, want %d:\n%s", args, got.status, status, got.stderr)
	}
	mustMention(u.t, got.stderr, texts...)
	return got
}

// refuses expects a command line to end with the status of bad input, and to name the cause.
func (u user) refuses(cause string, args ...string) {
	u.t.Helper()
	if got := u.try(args...); got.status != 2 || !strings.Contains(got.stderr, cause) || got.stdout != "" {
		u.t.Errorf("flopdeck %v gives %+v, want status 2 and %q", args, got, cause)
	}
}

func (u user) result(line string) (r shared.Result) {
	u.t.Helper()
	if err := json.Unmarshal([]byte(u.do(line+" --format json")), &r); err != nil {
		u.t.Fatal(err)
	}
	return r
}

func (u user) runs() (runs []shared.Summary) {
	u.t.Helper()
	if err := json.Unmarshal([]byte(u.do("list --format json")), &runs); err != nil {
		u.t.Fatal(err)
	}
	return runs
}

// runID returns that of the user's only run.
func runID(t *testing.T, u user) string {
	t.Helper()
	runs := u.runs()
	if len(runs) != 1 {
		t.Fatalf("the runs are %v", runs)
	}
	return runs[0].ID
}
