package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// buildPrograms builds testdata/program and the examples in a module of their own, beside the binary.
var buildPrograms = sync.OnceValue(func() error {
	const module = "github.com/flopdeck/flopdeck"
	build := exec.Command("sh", "-ec", `mkdir "$1"; cp testdata/program/main.go "$1"; cd "$3"; cp go.sum "$1"; clone=$PWD
		sed '1s,.*,module example.org/program,' go.mod >"$1/go.mod"; cd "$1"
		go mod edit -require "$2@v0.0.0" -replace "$2=$clone"
		go build -o .. . "$2/ranks/examples/..."`, "sh", filepath.Join(filepath.Dir(binary), "module"), module, clone)
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
})

func program(t *testing.T, name string) string {
	t.Helper()
	if err := buildPrograms(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(filepath.Dir(binary), name)
}

// exec runs flopdeck exec with some flags, checks its status, and returns how it went.
func (u user) exec(status int, flags string, words ...string) outcome {
	u.t.Helper()
	got := u.try(slices.Concat([]string{"exec"}, strings.Fields(flags), words)...)
	if got.status != status {
		u.t.Fatalf("exec %s %q exited with %d, not %d:\n%s", flags, words, got.status, status, got.stderr)
	}
	return got
}

func (u user) latest() shared.Result { return u.result("show " + u.runs()[0].ID) }

func expectLines(t *testing.T, text string, wanted ...string) {
	t.Helper()
	if got := strings.Split(strings.TrimSuffix(text, "\n"), "\n"); !slices.Equal(slices.Sorted(slices.Values(got)), wanted) {
		t.Errorf("got the lines %.200q, want %.200q", got, wanted)
	}
}

func allRight(size int) (lines []string) {
	for rank := range size {
		lines = append(lines, fmt.Sprintf("rank %d of %d is right", rank, size))
	}
	return lines
}

// expectEnded waits until the processes whose IDs a text lists have gone.
func expectEnded(t *testing.T, text string) {
	t.Helper()
	for pid := range strings.FieldsSeq(text) {
		eventually(t, "process "+pid+" has ended", func() bool {
			stat, err := os.ReadFile("/proc/" + pid + "/stat")
			return err != nil || bytes.Contains(stat, []byte(") Z "))
		})
	}
}

func TestExecRunsAProgramOfAnotherModule(t *testing.T) {
	t.Parallel()
	u, calls := newUser(t), program(t, "program")
	for transport, size := range map[string]int{"shm": 5, "tcp": 3, "nats": 2} {
		expectLines(t, u.exec(0, fmt.Sprintf("--np %d --transport %s", size, transport), calls, "calls").stdout, allRight(size)...)
	}
	alone, err := exec.Command(calls, "calls").CombinedOutput()
	if expectLines(t, string(alone), allRight(1)...); err != nil {
		t.Error(err)
	}
	expectLines(t, u.exec(0, "--np 1", "sh", "-c", `"$0" calls && "$0" calls`, calls).stdout, allRight(1)[0], allRight(1)[0])

	mustMention(t, u.exec(0, "--np 2 --profile", calls, "calls").stdout, "is right\n##IPM", "'collectives'", "MPI_Alltoall", "flopdeck exec --np 2")
	if r := u.latest(); r.Status != shared.Finished || len(r.Profiles) != 2 || !r.Profiles[1].Complete || len(r.Ranks) != 2 || r.Ranks[1].PID == 0 {
		t.Errorf("stored %s, with %d profiles and the ranks %v", r.Status, len(r.Profiles), r.Ranks)
	}
	traced := u.exec(0, "--np 3 --trace --link latency=1ms --format perfetto", calls, "calls").stdout
	if mustMention(t, traced, `"collectives"`, `"MPI_Alltoall"`); u.latest().Spec.Link != "latency=1ms" {
		t.Error("the run is not marked as emulated")
	}
	// A lower bound holds on any machine, however loaded.
	_, hop, _ := strings.Cut(u.exec(0, "--np 2 --link latency=20ms", program(t, "ring"), "-laps", "2").stdout, "A hop took ")
	if took, _ := time.ParseDuration(strings.TrimSuffix(hop, ".\n")); took < 19*time.Millisecond {
		t.Errorf("on a link of 20 ms, a hop took %s", hop)
	}
	mustMention(t, u.exec(1, "--np 1", "env", "FLOPDECK_PROTOCOLS=7,8", calls, "calls").stderr, "speaks protocol 1", "only 7,8")
}

func TestExecExamplesAreRight(t *testing.T) {
	t.Parallel()
	const n, steps = 4, 30
	var plate, next [n + 2][n + 2]float64
	for j := range plate[0] {
		plate[0][j], next[0][j] = 100, 100
	}
	mean := 0.0
	for range steps {
		mean = 0
		for cell := range n * n {
			i, j := cell/n+1, cell%n+1
			next[i][j] = (plate[i-1][j] + plate[i+1][j] + plate[i][j-1] + plate[i][j+1]) / 4
			mean += next[i][j] / (n * n)
		}
		plate = next
	}
	u := newUser(t)
	for _, size := range []int{1, 3, n + 1} {
		expect := func(wanted float64, pattern, name string, args ...string) {
			output := u.exec(0, fmt.Sprint("--np ", size), append([]string{program(t, name)}, args...)...).stdout
			found := append(regexp.MustCompile(pattern).FindStringSubmatch(output), "", "")
			if got, _ := strconv.ParseFloat(found[1], 64); math.Abs(got-wanted) > 1e-8 {
				t.Errorf("on %d ranks, want %v: %s", size, wanted, output)
			}
		}
		expect(float64(7*size), `made (\d+) hops`, "ring", "-laps", "7")
		expect(math.Pi, `about ([\d.]+)`, "pi", "-strips", "10001")
		expect(mean, `is ([\d.]+) degrees`, "heat", "-n", fmt.Sprint(n), "-steps", fmt.Sprint(steps))
	}
}

func TestExecNamesWhatWentWrong(t *testing.T) {
	t.Parallel()
	const rank0, rank1 = `rank 0 \(host \S+, process ID \d+\)`, `rank 1 \(host \S+, process ID \d+\)`
	for what, pattern := range map[string]string{
		"receive":  `deadlock.*\n  ` + rank0 + ` waits in MPI_Recv for rank 1\n  ` + rank1 + ` waits in MPI_Recv for rank 0`,
		"finish":   `deadlock.*\n  ` + rank0 + ` waits in MPI_Recv for rank 1\n  ` + rank1 + ` has finished`,
		"panic":    rank1 + ` failed: exit status 2, after panic: runtime error: index out of range`,
		"overflow": rank1 + ` failed: .* comm.Recv on rank 1: a message of 24 bytes from rank 0, tag 7, does not fit`,
		"desert":   rank1 + ` ended without calling comm.Finish, while ` + rank0 + ` waits in MPI_Recv`,
		"shirk":    rank1 + ` ended without calling comm.Join, where ` + rank0,
		"signal":   rank1 + ` failed: signal: killed`,
	} {
		t.Run(what, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			got := u.exec(1, "--np 2 --trace", "sh", "-c", `case $1$FLOPDECK_RANK in shirk1) exit;; signal1) kill -9 $$;; esac; exec "$0" $1`, program(t, "program"), what)
			r := u.latest()
			if !regexp.MustCompile("^"+pattern).MatchString(r.Error) || r.Status != shared.Aborted || !strings.Contains(got.stderr, "flopdeck: "+r.Error) {
				t.Errorf("the run is %s, and said:\n%s", r.Status, got.stderr)
			}
			if what == "receive" && r.Trace == nil {
				t.Error("the trace of the deadlock is lost")
			}
			if (what == "finish" || what == "desert") && got.stdout != "waiting" {
				t.Errorf("the output is %q", got.stdout)
			}
		})
	}
}

func TestExecIsPatient(t *testing.T) {
	t.Parallel()
	var runs []*started
	for _, words := range [][]string{{"sleep", "14"}, {program(t, "program"), "dawdle"}, {program(t, "program"), "think"}} {
		runs = append(runs, newUser(t).start(append([]string{"exec", "--np", "2", "--join-timeout", "11s"}, words...)...))
	}
	for _, run := range runs {
		if got := run.wait(); got.status != 0 {
			t.Errorf("%q: %+v", run.Args, got)
		}
	}
}

// expectPassedThrough checks the arguments, the input and the output of a program that never joins, on three ranks.
func (u user) expectPassedThrough(flags string) {
	u.t.Helper()
	got := u.exec(0, flags, "sh", "-c", `echo "$FLOPDECK_RANK/$FLOPDECK_SIZE $*"; printf oops >&2`, "sh", "--np", "9", "--help", "", "--", "\xff'")
	expectLines(u.t, got.stdout, "0/3 --np 9 --help  -- \xff'", "1/3 --np 9 --help  -- \xff'", "2/3 --np 9 --help  -- \xff'")
	if !strings.HasSuffix(got.stderr, "\noopsoopsoops") {
		u.t.Errorf("standard error is %q", got.stderr)
	}
	noise := make([]byte, 3<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	cat := u.command(slices.Concat([]string{"exec"}, strings.Fields(flags), []string{"cat"})...)
	cat.Stdin = bytes.NewReader(noise)
	if output, err := cat.Output(); err != nil || !bytes.Equal(output, noise) {
		u.t.Errorf("cat gave back %d other bytes: %v", len(output), err)
	}
	got = u.exec(0, flags, "sh", "-c", `for part in 1 2; do head -c 200000 /dev/zero | tr '\0' $FLOPDECK_RANK; sleep 0.1; done; echo`)
	expectLines(u.t, got.stdout, strings.Repeat("0", 400000), strings.Repeat("1", 400000), strings.Repeat("2", 400000))
}

func TestExecPassesThrough(t *testing.T) {
	t.Parallel()
	newUser(t).expectPassedThrough("--np 3")
}

func TestExecLeavesNothing(t *testing.T) {
	t.Parallel()
	// timeout leaves the process group of its rank.
	const family = `trap '' TERM; timeout 600 sleep 600 & echo $$ $!; `
	u := newUser(t)
	run := u.start("exec", "--np", "2", "sh", "-c", family+"wait")
	eventually(t, "both ranks run", func() bool { return strings.Count(run.stdout.String(), "\n") == 2 })
	signal(t, run.Process.Pid, syscall.SIGINT)
	if got := run.wait(); got.status != 130 || u.latest().Status != shared.Cancelled {
		t.Errorf("after Ctrl-C: %+v", got)
	}
	expectEnded(t, run.stdout.String())

	got := u.exec(1, "--np 2", "sh", "-c", family+`[ $FLOPDECK_RANK = 0 ] && touch "$0" && wait; until [ -e "$0" ]; do sleep 0.05; done; exit 3`, filepath.Join(u.temp, "ready"))
	if mustMention(t, got.stderr, "flopdeck: rank 1 (", "failed: exit status 3"); strings.Contains(got.stderr, "rank 0") || len(strings.Fields(got.stdout)) != 4 {
		t.Errorf("got %+v", got)
	}
	expectEnded(t, got.stdout)

	endless := u.command("exec", "--np", "2", "sh", "-c", "echo $$; exec yes")
	var said strings.Builder
	endless.Stderr = &said
	pipe, _ := endless.StdoutPipe()
	if err := endless.Start(); err != nil {
		t.Fatal(err)
	}
	var pid string
	_, _ = fmt.Fscan(pipe, &pid)
	_, _ = io.CopyN(io.Discard, pipe, 1<<20)
	_ = pipe.Close()
	if _ = endless.Wait(); endless.ProcessState.ExitCode() != 141 || strings.Contains(said.String(), "flopdeck:") {
		t.Errorf("after its pipe was closed: %s\n%s", endless.ProcessState, &said)
	}
	expectEnded(t, pid)
}

func TestExecRefusesWhatCannotRun(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for line, want := range map[string]string{
		"--np 2":                      "needs a program",
		"no-such-program":             "is not on the PATH",
		"./no-such-program":           "does not exist",
		"./main_test.go":              "is not executable",
		"main_test.go":                "write ./main_test.go",
		"./testdata":                  "is a folder",
		"--np 0 true":                 "at least 1",
		"--transport shm,tcp true":    "one transport",
		"--format ipm-xml true":       "needs --profile",
		"--transport pigeon hostname": "must be one of",
	} {
		mustMention(t, u.exec(2, line).stderr, want)
	}
	if runs := u.runs(); len(runs) > 0 {
		t.Errorf("%d runs were stored", len(runs))
	}
	garbage := writeProgram(t, filepath.Join(u.temp, "garbage"), []byte("\x00\x01"))
	mustMention(t, u.exec(2, "--np 2", garbage).stderr, "exec format error")
}

func TestExecIsShownButNeverRepeated(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	mark := filepath.Join(s.temp, "<b>mark")
	s.exec(0, "--np 1", "touch", mark)
	if err := os.Remove(mark); err != nil {
		t.Fatal(err)
	}
	r := s.latest()
	_, page := s.call("GET /runs/"+r.ID, "")
	if mustMention(t, page, "touch on ", "flopdeck exec --np 1 --transport shm touch", "&lt;b&gt;mark"); strings.Contains(page, "<b>mark") {
		t.Error("an argument became markup")
	}
	mustMention(t, s.do("list"), "touch '"+s.temp[:10])
	if anonymous := s.result("show --anonymous " + r.ID); !slices.Equal(anonymous.Spec.Program, []string{"touch", "<b>mark"}) {
		t.Errorf("without names, the program is %q", anonymous.Spec.Program)
	}
	other := newUser(t)
	if imported := other.result("show " + other.do("import", savedAs(t, r))); !slices.Equal(imported.Spec.Program, r.Spec.Program) {
		t.Errorf("after an import, the program is %q", imported.Spec.Program)
	}

	if got := s.try("run", "--like", r.ID); got.status != 2 || !strings.Contains(got.stderr, "use flopdeck exec") {
		t.Errorf("--like gives %+v", got)
	}
	for _, suite := range []string{shared.Exec, "dgemm"} {
		body, _ := json.Marshal(shared.Spec{Suite: suite, Ranks: 1, Program: r.Spec.Program})
		if status, answer := s.asOwner("POST /api/runs", string(body)); status != http.StatusBadRequest || !strings.Contains(answer, "only from the command line") {
			t.Errorf("%s gives %d %s", body, status, answer)
		}
	}
	if _, err := os.Stat(mark); err == nil {
		t.Error("the program ran again")
	}
}

func TestExecUnderMpirun(t *testing.T) {
	t.Parallel()
	for name, mpirun := range mpiruns(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, calls := newUser(t), program(t, "program")
			expectLines(t, u.via(mpirun...).exec(0, "", calls, "calls").stdout, allRight(2)...)
			if r := u.latest(); r.Route != "mpirun" || r.Status != shared.Finished {
				t.Errorf("the run is %s, by the route %q", r.Status, r.Route)
			}
			mustMention(t, u.via(mpirun...).exec(1, "", calls, "panic").stderr, "flopdeck: rank 1 (", "index out of range")
		})
	}
}

func TestClusterExecThroughSSH(t *testing.T) {
	t.Parallel()
	const hosts = "--hosts node1:2,node2:1"
	calls, b := program(t, "program"), newTestbed(t, 2)
	expectLines(t, b.exec(0, hosts, calls, "calls").stdout, allRight(3)...)
	if r := b.latest(); r.Runtime.Transport != shared.Hybrid || !strings.HasSuffix(r.Command(), hosts+" "+r.Spec.ProgramLine()) {
		t.Errorf("%s ran over %s", r.Command(), r.Runtime.Transport)
	}
	b.expectPassedThrough(hosts)
	mustMention(t, b.exec(1, "--hosts node1:1,node2:1", calls, "panic").stderr, "goroutine 1 [running]", "flopdeck: rank 1 (host node2,")

	folder := t.TempDir()
	script := writeProgram(t, filepath.Join(folder, "script"), []byte("#!/bin/sh\necho ran\n"))
	b.hosts[1].sh("mount -t tmpfs none %s", folder)
	got := b.exec(2, hosts, script)
	if mustMention(t, got.stderr, "on host node2, the program", "does not exist"); got.stdout != "" {
		t.Errorf("it ran on the other host: %q", got.stdout)
	}
	b.expectNothingLeft()
}
