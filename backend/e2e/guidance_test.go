package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCommandsSayWhatTheyDidAndWhatComesNext(t *testing.T) {
	t.Parallel()
	u, file := newUser(t), filepath.Join(t.TempDir(), "HPL.dat")
	u.expectStatus(0, strings.Fields("list"), "There are no runs in "+u.data, "flopdeck run")
	u.expectStatus(0, strings.Fields("baseline list"), "flopdeck baseline save")
	u.expectStatus(0, strings.Fields("token list"), "flopdeck token issue")
	u.expectStatus(2, strings.Fields("run hlp"), `See "flopdeck run --help"`)
	u.expectStatus(0, strings.Fields("run hpl --np 1 --n 64 --write-input "+file), "--input "+file)
	u.expectStatus(0, strings.Fields("list --suite fft"), "No run matches.")
	u.expectStatus(1, strings.Fields("list --data "+file), "--data DIR")

	first := runID(t, u)
	u.do("label last --title first")
	u.expectStatus(0, strings.Fields("run --like "+first[:6]), "--n=64")
	mustMention(t, u.do("compare last "+first[:6]), "first")
	u.expectStatus(0, strings.Fields("delete "+first[:6]), "Deleted "+first)
}

func TestABusyPortLeadsToTheServerThatHasIt(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	s.expectStatus(1, strings.Fields("serve --listen "+strings.TrimPrefix(s.url, "http://")), "--listen", s.link)
}

func TestIMBJudgesEveryExpectationAndLeavesBenchmarksOut(t *testing.T) {
	t.Parallel()
	got := newUser(t).try(strings.Fields("run imb --np 2 -iter 1 -msglog 2 Barrier Bcast -exclude Bcast --expect CommWorldProcs=3 --expect Success=1")...)
	if got.status != 1 || !strings.Contains(got.stderr, "short in CommWorldProcs") || !strings.Contains(got.stdout, "Benchmarking Barrier") || strings.Contains(got.stdout, "Benchmarking Bcast") {
		t.Errorf("got %+v", got)
	}
}

func TestFilesAreWrittenThoughNobodyReadsTheReport(t *testing.T) {
	t.Parallel()
	junit := filepath.Join(t.TempDir(), "junit.xml")
	cmd := newUser(t).command(strings.Fields("run dgemm --np 1 --n 32 --junit " + junit)...)
	pipe, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_ = pipe.Close()
	_ = cmd.Wait()
	if content, err := os.ReadFile(junit); !strings.Contains(string(content), "<testsuites>") {
		t.Errorf("got %q, %v", content, err)
	}
}

func TestExecPointsOutItsFlagBehindTheProgram(t *testing.T) {
	t.Parallel()
	newUser(t).expectStatus(1, strings.Fields("exec --np 1 false --profile"), "--profile went to the program")
}
