package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/flopdeck/flopdeck/shared"
)

// anyStatus stands for an exit status that is the launcher's choice, and anyFailure for one that must not be 0.
const anyStatus, anyFailure = -3, -2

// ownerBeside returns the process ID of the child of rank 0.
func ownerBeside(t *testing.T, rankZero int) int {
	t.Helper()
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", rankZero))
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
			return pid
		}
	}
	t.Fatal("rank 0 has no child")
	return 0
}

// expectReport is [longRun.expectEnd] where a launcher has its say in the exit status, and no profile may arrive.
func (r *longRun) expectReport(exit int, status shared.Status, words ...string) {
	r.t.Helper()
	_ = r.cmd.Wait()
	if got := r.cmd.ProcessState.ExitCode(); got != exit && exit != anyStatus && (exit != anyFailure || got == 0) {
		r.t.Errorf("exit status %d, want %d:\n%s", got, exit, &r.stderr)
	}
	mustMention(r.t, r.stderr.String(), words...)
	for _, rank := range r.Ranks {
		eventually(r.t, "the ranks have gone", func() bool {
			_, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", rank.PID)) // a zombie has none
			return err != nil
		})
	}
	if stored := r.result("show " + r.ID); stored.Status != status || !stored.Section("SingleFFT").Done() {
		r.t.Errorf("stored as %s, want %s with the sections before HPL:\n%s", stored.Status, status, &r.stderr)
	}
	if reports := strings.Count(r.stdout.String(), "End of SingleFFT section."); status != shared.Interrupted && reports != 1 {
		r.t.Errorf("%d reports came out:\n%s", reports, &r.stderr)
	}
	if files, _ := filepath.Glob(filepath.Join(r.data, "rendezvous*")); files != nil {
		r.t.Errorf("files left: %v", files)
	}
}

func (r *longRun) named(rank int) string {
	return fmt.Sprintf("flopdeck: rank %d (host %s, process ID %d)", rank, r.Ranks[rank].Host, r.Ranks[rank].PID)
}

// launched returns a user whose "flopdeck run" goes through a launcher, and whose other commands do not.
func (u user) launched(launcher ...string) user {
	return u.via("sh", "-c", `if [ "$2" = run ]; then exec `+strings.Join(launcher, " ")+` "$@"; else exec "$@"; fi`, "sh")
}

// expectOneRun checks a run of so many tasks, and how they answer a command line that starts none.
func (u user) expectOneRun(route string, tasks int) shared.Result {
	u.t.Helper()
	r := u.result("run ptrans --n 60") // two reports would not be one JSON value
	if r.Route != route || len(r.Ranks) != tasks || r.Verdict != shared.Passed || len(u.runs()) != 1 {
		u.t.Errorf("%d ranks ran by the route %q, and %s", len(r.Ranks), r.Route, r.Verdict)
	}
	for line, want := range map[string]string{
		"run --help":                 "Suites:",
		"run dgemm --nn 5":           "unknown flag",
		"run hpl --input nosuchfile": "no such file",
		"run --np 7":                 "leave --np out",
		"run --hosts a,b":            "--hosts cannot go with",
	} {
		got, status := u.try(strings.Fields(line)...), 2
		if strings.HasSuffix(line, "--help") {
			status = 0
		}
		if got.status != status || strings.Count(got.stdout+got.stderr, want) != 1 || strings.Count(got.stderr, "flopdeck:") > 1 {
			u.t.Errorf("%s gives %+v", line, got)
		}
	}
	if files, _ := filepath.Glob(filepath.Join(u.data, "*")); len(files) != 1 {
		u.t.Errorf("files left: %v", files)
	}
	return r
}

// mpiruns returns the command lines that start two tasks. FLOPDECK_TEST_MPIRUN names one to try in their place.
func mpiruns(t *testing.T) map[string][]string {
	if other := os.Getenv("FLOPDECK_TEST_MPIRUN"); other != "" {
		return map[string][]string{"other": {other, "-np", "2"}}
	}
	return map[string][]string{
		"Open MPI": {needs(t, "mpirun.openmpi"), "--allow-run-as-root", "--oversubscribe", "-np", "2"},
		"MPICH":    {needs(t, "mpirun.mpich"), "-np", "2"},
	}
}

func TestMpirun(t *testing.T) {
	t.Parallel()
	for name, mpirun := range mpiruns(t) {
		try := func(what string, test func(*testing.T, user)) {
			t.Run(name+" "+what, func(t *testing.T) {
				t.Parallel()
				test(t, newUser(t).launched(mpirun...))
			})
		}
		try("runs once", func(_ *testing.T, u user) { u.expectOneRun("mpirun", 2) })
		for victim := range 2 {
			if name == []string{"MPICH", "Open MPI"}[victim] { // each costs seconds
				continue
			}
			try(fmt.Sprint("loses rank ", victim), func(t *testing.T, u user) {
				r := startLongRun(u, "auto")
				signal(t, r.Ranks[victim].PID, syscall.SIGKILL)
				killed := time.Now()
				want := r.named(victim)
				if name == "MPICH" { // it may kill the other too soon for their order to show
					want = strings.TrimPrefix(want, "flopdeck: ")
				}
				r.expectReport(anyFailure, shared.Aborted, want)
				t.Logf("the run ended %s after the kill", r.result("show "+r.ID).Ended.Sub(killed))
			})
		}
		try("is interrupted", func(t *testing.T, u user) {
			r := startLongRun(u, "auto")
			signal(t, -r.cmd.Process.Pid, syscall.SIGINT)
			r.expectReport(anyStatus, shared.Cancelled)
		})
	}
}

func TestMpirunsBindingHoldsForTheRanksAlone(t *testing.T) {
	t.Parallel()
	twoCPUs(t)
	// Open MPI binds two ranks to a core each by default. Each then notes where.
	u := newUser(t)
	note := saved(t, "note", "grep Cpus_allowed_list /proc/self/status >"+u.temp+"/cpus$OMPI_COMM_WORLD_RANK; exec \"$@\"")
	r := startLongRun(u.launched(needs(t, "mpirun.openmpi"), "--allow-run-as-root --use-hwthread-cpus -np 2 sh", note), "auto")
	for number, rank := range r.Ranks {
		if bound := string(surely(os.ReadFile(fmt.Sprint(u.temp, "/cpus", number)))); strings.Fields(bound)[1] != strconv.Itoa(rank.CPU) {
			t.Errorf("rank %d is on CPU %d, but had %s", number, rank.CPU, bound)
		}
	}
	owner := ownerBeside(t, r.Ranks[0].PID)
	var cpus unix.CPUSet
	if err := unix.SchedGetaffinity(owner, &cpus); err != nil || cpus.Count() < 2 {
		t.Errorf("the owner may use %d CPUs: %v", cpus.Count(), err)
	}
	signal(t, owner, syscall.SIGKILL)
	r.expectReport(1, shared.Interrupted, "died: signal: killed")
}

func TestAKilledMpirunCancelsItsRun(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	mpirun := u.launched(mpiruns(t)["Open MPI"]...).start("run", "hpl", "--n", "4000", "--repeat", "100")
	has := func(status shared.Status) func() bool {
		return func() bool { runs := u.runs(); return len(runs) == 1 && runs[0].Status == status }
	}
	eventually(t, "the run has begun", has(shared.Running))
	signal(t, mpirun.Process.Pid, syscall.SIGKILL)
	eventually(t, "the run is cancelled", has(shared.Cancelled))
}

func TestMpirunWithoutASharedFolder(t *testing.T) {
	t.Parallel()
	apart := saved(t, "apart", `FLOPDECK_DATA=$FLOPDECK_DATA/$PMI_RANK exec "$@"`)
	got := newUser(t).launched(needs(t, "mpirun.mpich"), "-np 2 sh", apart).try("run", "--join-timeout", "2s")
	if mustMention(t, got.stderr, "has not joined within 2s", "With no shared folder, use --nats URL"); got.status != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestALaterRunCopesWithTheFileOfAKilledOwner(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	task := func(job string, rank int) *started {
		return u.with("PMIX_NAMESPACE="+job, "OMPI_COMM_WORLD_SIZE=2", fmt.Sprint("OMPI_COMM_WORLD_RANK=", rank)).start("run", "dgemm", "--n", "50")
	}
	files := func() []string {
		all, _ := filepath.Glob(filepath.Join(u.data, "rendezvous-????????????????"))
		return all
	}
	first, other := task("same", 0), task("other", 0)
	eventually(t, "both owners have published", func() bool { return len(files()) == 2 })
	for _, file := range files() {
		if mode := surely(os.Stat(file)).Mode(); mode != 0o600 {
			t.Errorf("a file has the mode %s", mode)
		}
	}
	for _, rankZero := range []*started{first, other} {
		signal(t, rankZero.Process.Pid, syscall.SIGSTOP) // or it would clear up
		signal(t, ownerBeside(t, rankZero.Process.Pid), syscall.SIGKILL)
		signal(t, rankZero.Process.Pid, syscall.SIGKILL)
		rankZero.wait()
	}
	early := task("same", 1)
	time.Sleep(300 * time.Millisecond)
	if got := task("same", 0).wait(); got.status != 0 || !strings.Contains(got.stdout, "Success=1") {
		t.Errorf("rank 0 ends with %+v", got)
	}
	if got := early.wait(); got != (outcome{}) || files() != nil {
		t.Errorf("rank 1 ends with %+v, and %v is left", got, files())
	}
}
