// Package e2e tests the flopdeck binary as its users meet it: from a shell, over HTTP and in Chromium.
package e2e

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// clone is the root of the repository.
const clone = "../.."

// binary is the path of the flopdeck that the tests of this package run.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "flopdeck-test")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "flopdeck")
	if output, err := exec.Command("go", "build", "-o", binary, clone).CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building flopdeck: %v\n%s", err, output))
	}
	// The parallel tests mostly wait. Those whose ranks spin for long run alone, as they crawl on shared cores.
	_ = flag.Set("test.parallel", "4") // the command line overrides this
	m.Run()
}

// user has a store and a temporary folder, and so a queue, of their own.
type user struct {
	t          *testing.T
	data, temp string
	// through is the start of a command line that runs flopdeck, such as a launcher's.
	through []string
	env     []string
}

func newUser(t *testing.T) user { return user{t: t, data: t.TempDir(), temp: t.TempDir()} }

// via returns the user with more words before each command line.
func (u user) via(words ...string) user {
	u.through = slices.Concat(u.through, words)
	return u
}

func (u user) command(args ...string) *exec.Cmd {
	line := slices.Concat(u.through, []string{binary}, args)
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Env = slices.Concat(os.Environ(), []string{"FLOPDECK_DATA=" + u.data, "TMPDIR=" + u.temp}, u.env)
	return cmd
}

type outcome struct {
	status         int
	stdout, stderr string
}

// started is a flopdeck that runs beside the test.
type started struct {
	*exec.Cmd
	stdout, stderr liveText
}

// liveText can be read while it is written.
type liveText struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *liveText) Write(b []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(b)
}

func (o *liveText) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

func (u user) start(args ...string) *started {
	u.t.Helper()
	s := &started{Cmd: u.command(args...)}
	s.Stdout, s.Stderr = &s.stdout, &s.stderr
	if err := s.Start(); err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() { _ = s.Process.Kill() })
	return s
}

func (s *started) wait() outcome {
	_ = s.Wait() // its state says how it ended
	return outcome{s.ProcessState.ExitCode(), s.stdout.String(), s.stderr.String()}
}

// try runs flopdeck to its end.
func (u user) try(args ...string) outcome {
	u.t.Helper()
	return u.start(args...).wait()
}

// do is try for a command line that must succeed. It returns the standard output.
func (u user) do(line string, more ...string) string {
	u.t.Helper()
	got := u.try(append(strings.Fields(line), more...)...)
	if got.status != 0 {
		u.t.Fatalf("flopdeck %s exited with %d:\n%s", line, got.status, got.stderr)
	}
	return got.stdout
}
