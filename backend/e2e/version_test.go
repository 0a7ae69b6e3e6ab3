package e2e

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/backend/internal/embedded"
)

func TestTheBuildIsNamedByItsSource(t *testing.T) {
	t.Parallel()
	hash, err := embedded.SourceHash(os.DirFS(clone))
	if err != nil {
		t.Fatal(err)
	}
	u := newUser(t)
	named := "flopdeck version " + u.result("run dgemm --n 40").System.Version + "\n"
	if want := " source " + hash[:12] + " " + runtime.Version() + " " + runtime.GOOS + "/" + runtime.GOARCH + "\n"; !strings.HasSuffix(named, want) {
		t.Errorf("a result has %q, which should end in %q", named, want)
	}
	for _, line := range []string{"version", "--version"} {
		if got := u.do(line); got != named {
			t.Errorf("%s gives %q, and a result %q", line, got, named)
		}
	}
}

func TestTheManPageSaysEachThingOnceAndForAnyMachine(t *testing.T) {
	t.Parallel()
	page := newUser(t).do("manual")
	for text, want := range map[string]int{
		".SS flopdeck run hpl\n": 1, ".SS flopdeck sweep hpl\n": 0, ".SS flopdeck token revoke ": 1, `\fB\-\-listen\fR`: 1,
		`\fB\-\-hostfile\fR`: 1, "this CPU": 0, "\n'": 0, "%!": 0,
	} {
		if got := strings.Count(page, text); got != want {
			t.Errorf("%q is there %d times, want %d", text, got, want)
		}
	}
}
