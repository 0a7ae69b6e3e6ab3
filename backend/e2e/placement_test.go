//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/flopdeck/flopdeck/shared"
)

// twoCPUs returns two that this process may use, the higher first.
func twoCPUs(t *testing.T) (cpus []int) {
	var set unix.CPUSet
	if err := unix.SchedGetaffinity(0, &set); err != nil || set.Count() < 2 {
		t.Skip("this test needs two CPUs")
	}
	for cpu := 0; len(cpus) < 2; cpu++ {
		if set.IsSet(cpu) {
			cpus = slices.Insert(cpus, 0, cpu)
		}
	}
	return cpus
}

func (u user) placed(line string, more ...string) *shared.Result {
	u.t.Helper()
	var r shared.Result
	if err := json.Unmarshal([]byte(u.do(line+" --format json", more...)), &r); err != nil {
		u.t.Fatal(err)
	}
	return &r
}

func carries(r *shared.Result, label string) bool {
	return slices.ContainsFunc(r.Caveats(), func(c shared.Caveat) bool { return c.Label == label })
}

func TestListedCPUsAreTakenInTurn(t *testing.T) {
	t.Parallel()
	u, cpus := newUser(t), twoCPUs(t)
	r := u.placed("run dgemm --n 100", "--cpus", shared.CPUList(cpus))
	if len(r.Ranks) != 2 || r.Ranks[0].CPU != cpus[0] || r.Ranks[1].CPU != cpus[1] {
		t.Errorf("--cpus %v gives the ranks %+v", cpus, r.Ranks)
	}
	r = u.placed("run dgemm --n 100 --threads 2", "--cpus", shared.CPUList(cpus))
	if len(r.Ranks) != 1 || r.Ranks[0].CPU != cpus[0] || !slices.Equal(r.Ranks[0].CPUs, cpus) {
		t.Errorf("with two threads, --cpus %v gives the ranks %+v", cpus, r.Ranks)
	}
}

// The kernel's own account of each thread must agree with the result's.
func TestEachThreadIsPinnedThroughTheAPI(t *testing.T) {
	t.Parallel()
	s, cpus := startServer(t), twoCPUs(t)
	id := s.submit(fmt.Sprintf(`{"suite": "dgemm", "threads": 2, "cpus": %q, "kernel": "portable", "repeat": 100, "options": {"n": "1000"}}`, shared.CPUList(cpus)))
	var r shared.Result
	s.follow(id, &r, func() bool { return len(r.Ranks) > 0 })
	if r.Spec.Repeat != 100 || r.Runtime.Kernel != "portable Go" || len(r.Ranks) != 1 {
		t.Fatalf("the spec %+v runs as %+v on %+v", r.Spec, r.Runtime, r.Ranks)
	}
	var pinned []string
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", r.Ranks[0].PID))
	for _, thread := range threads {
		status, _ := os.ReadFile(thread)
		if found := regexp.MustCompile(`Cpus_allowed_list:\s(\d+)\n`).FindSubmatch(status); found != nil {
			pinned = append(pinned, string(found[1]))
		}
	}
	if len(pinned) != 2 || !slices.Contains(pinned, fmt.Sprint(cpus[0])) || !slices.Contains(pinned, fmt.Sprint(cpus[1])) {
		t.Errorf("threads are pinned to %v, want one on each of %v", pinned, cpus)
	}
	s.asOwner("POST /api/runs/"+id+"/cancel", "")
	s.follow(id, &r, func() bool { return r.Status.Ended() })

	if status, answer := s.asOwner("POST /api/runs", `{"cpus": "1-0"}`); status != http.StatusBadRequest || !strings.Contains(answer, "backwards") {
		t.Errorf("a bad list gives %d %s", status, answer)
	}
}

func TestThreadsCountAgainstTheCores(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	alone := u.placed("run dgemm --n 100 --np 1")
	if carries(alone, "ranks outnumber cores") || alone.Runtime.Cores != 1 {
		t.Errorf("one thread has %d cores and the caveats %v", alone.Runtime.Cores, alone.Caveats())
	}
	crowded := u.placed(fmt.Sprint("run dgemm --n 100 --threads ", alone.System.Threads+1))
	if len(crowded.Ranks) != 1 || crowded.Ranks[0].CPU != -1 || !carries(crowded, "ranks outnumber cores") || crowded.Verdict != shared.Passed {
		t.Errorf("too many threads run as %+v with the caveats %v", crowded.Ranks, crowded.Caveats())
	}
}

func TestTheSummaryCountsThreads(t *testing.T) {
	t.Parallel()
	_, values := summary(newUser(t).do("run hpcc --np 1 --threads 2 --n 300"))
	if values["omp_get_num_threads"] != "2" || values["omp_get_max_threads"] != "2" || values["Success"] != "1" {
		t.Errorf("the Summary is %v", values)
	}
}

func TestAForcedKernelIsNamedAsForced(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	best := u.placed("run dgemm --n 100 --np 1 --kernel auto")
	if best.Runtime.Kernel == "portable Go" {
		t.Skip("this CPU has only one kernel")
	}
	if named := u.placed("run dgemm --n 100 --np 1", "--kernel", best.Runtime.Kernel); carries(named, "forced kernel") {
		t.Errorf("the fastest kernel, when named, has the caveats %v", named.Caveats())
	}
	r := u.placed("run dgemm --n 100 --np 1 --kernel Portable")
	if r.Spec.Kernel != "portable" || r.Runtime.Kernel != "portable Go" || !carries(r, "forced kernel") || carries(r, "portable kernel") {
		t.Errorf("%q runs as %q with the caveats %v", r.Spec.Kernel, r.Runtime.Kernel, r.Caveats())
	}
}

func TestIMBTakesTheSettingsBesideItsOwnFlags(t *testing.T) {
	t.Parallel()
	cpus := shared.CPUList(twoCPUs(t))
	report := newUser(t).do("run imb -msglog 2 -kernel portable --repeat=2 -iter 10 Allreduce --cpus", cpus)
	if want := "--cpus " + cpus + " --kernel portable --repeat 2"; !strings.Contains(report, want) {
		t.Errorf("the calling sequence lacks %q:\n%s", want, report)
	}
}

func TestBadPlacementsAreRefused(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for flags, want := range map[string]string{
		"--threads 0": "--threads must", "--threads -2": "--threads must", "--np 1000 --threads 1000": "--np times --threads",
		"--repeat 0": "--repeat must", "--repeat 101": "from 1 to 100", "--kernel sse": "portable",
		"--cpus 8000": "no CPU 8000", "--cpus 0,0": "CPU 0 is named twice", "--cpus fast": "such as 0-3,8", "--cpus=": "such as 0-3,8",
	} {
		if got := u.try(strings.Fields("run dgemm " + flags)...); got.status != 2 || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: status %d and %q, want 2 and %q", flags, got.status, got.stderr, want)
		}
	}
}

func TestTheFormPlacesARun(t *testing.T) {
	t.Parallel()
	cpus := shared.CPUList(twoCPUs(t))
	b, s := openBrowser(t), startServer(t)
	b.open(t, s.link)
	b.fill(t, "suite", "dgemm")
	b.click(t, "#placement summary")
	for name, value := range map[string]string{"option-n": "200", "threads": "2", "cpus": cpus, "kernel": "portable", "repeat": "3"} {
		b.fill(t, name, value)
	}
	b.click(t, "#start [type=submit]")
	b.waitForText(t, "#status", "Finished, passed")
	b.waitForText(t, ".run-facts", "1 rank .* 2 threads a rank · CPUs "+cpus+" · portable kernel · 3 repeats")
	b.waitForText(t, "#system", `(?s)Threads determined\s+2\s.*CPUs\s+`+cpus)
	b.expectNoStrays(t, s)
}
