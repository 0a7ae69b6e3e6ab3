package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// timeFaults holds the ends of runs to their promised times. That needs a quiet machine, so only the trials set it.
var timeFaults bool

func expectWithin(t *testing.T, limit time.Duration, since time.Time) {
	t.Helper()
	if t.Logf("the run ended after %.1f s", time.Since(since).Seconds()); timeFaults && time.Since(since) > limit {
		t.Errorf("that is over %s", limit)
	}
}

func signal(t *testing.T, pid int, sig syscall.Signal) {
	t.Helper()
	if err := syscall.Kill(pid, sig); err != nil {
		t.Fatal(err)
	}
}

func TestClusterFaultsAreNamed(t *testing.T) {
	t.Parallel()
	const victim = `rank 1 \(host node2, process ID PID\), last seen after MPI_\w+[^,]*, `
	for name, c := range map[string]struct {
		strike func(b *testbed, pid int)
		within time.Duration
		want   string
	}{
		"killed": {func(b *testbed, pid int) { signal(b.t, pid, syscall.SIGKILL) }, 2 * time.Second, victim + "died: signal: killed"},
		"frozen": {func(b *testbed, pid int) { signal(b.t, pid, syscall.SIGSTOP) }, 15 * time.Second, victim + "has sent no heartbeat .*: it is frozen\n"},
		"host cut off": {
			func(b *testbed, _ int) { b.hosts[1].cutOff() }, 15 * time.Second, victim + "(has sent no heartbeat .* the link to the host is cut|was lost with its host)",
		},
		"link between hosts cut": {
			func(b *testbed, _ int) { b.hosts[1].cutOff(b.hosts[0]) }, 15 * time.Second, `the link from host node\d to host node\d is cut: .*rank 1 \(host node2, process ID PID\)`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newTestbed(t, 2)
			r := startLongRun(b.user, "auto", "--hosts", b.names(1))
			c.strike(b, r.Ranks[1].PID)
			struck := time.Now()
			_ = r.cmd.Wait()
			expectWithin(t, c.within, struck)
			r.expectEnd(1, shared.Aborted)
			if want := "flopdeck: " + strings.ReplaceAll(c.want, "PID", fmt.Sprint(r.Ranks[1].PID)); !regexp.MustCompile(want).Match(r.stderr.Bytes()) {
				t.Errorf("the error does not match %q:\n%s", want, &r.stderr)
			}
			b.expectNothingLeft()
		})
	}
}

func TestClusterFaultsWhileJoiningAreNamed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		signal syscall.Signal
		within time.Duration
		want   string
	}{
		"killed": {syscall.SIGKILL, 2 * time.Second, "flopdeck: host node2 has left the run"},
		"frozen": {syscall.SIGSTOP, 15 * time.Second, "flopdeck: host node2 has been silent for 10s while the others joined"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newTestbed(t, 2)
			defer b.hosts[0].occupy(b.hosts[0].temp)()
			run := b.start("run", "dgemm", "--n", "50", "--hosts", b.names(1))
			eventually(t, "the run waits for node1", func() bool { return strings.Contains(run.stderr.String(), "another run on host node1") })
			signal(t, b.hosts[1].processes("flopdeck")[0], c.signal)
			struck := time.Now()
			got := run.wait()
			expectWithin(t, c.within, struck)
			if got.status != 1 || !strings.Contains(got.stderr, c.want) {
				t.Errorf("status %d, and the error lacks %q:\n%s", got.status, c.want, got.stderr)
			}
			b.expectNothingLeft()
		})
	}
}

func TestClusterAKilledOwnerLeavesNothing(t *testing.T) {
	t.Parallel()
	b := newTestbed(t, 2)
	r := startLongRun(b.user, "auto", "--hosts", b.names(1))
	signal(t, r.Ranks[1].PID, syscall.SIGSTOP)
	signal(t, r.cmd.Process.Pid, syscall.SIGKILL)
	r.expectEnd(-1, shared.Interrupted)
	b.expectNothingLeft()
	b.do("run dgemm --n 50 --hosts " + b.names(1))
}

func TestClusterStrangersAndABusyCPUDoNoHarm(t *testing.T) {
	t.Parallel()
	b := newTestbed(t, 2)
	r := startLongRun(b.user, "auto", "--hosts", b.names(1))
	ports := func(h *testHost) (found []string) {
		for _, port := range regexp.MustCompile(`:(\d+) .*"flopdeck"`).FindAllStringSubmatch(h.sh("ss -ltnp"), -1) {
			found = append(found, port[1])
			b.hosts[0].sh("bash -c 'exec >/dev/tcp/%s/%s; head -c 5000 /dev/urandom || true'", h.address, port[1])
		}
		if found == nil {
			t.Fatalf("nothing listens on %s", h.name)
		}
		return found
	}
	ports(b.hosts[1])
	stranger := b.hosts[0].login(b.user)
	stranger.env = []string{"FLOPDECK_RANK=1", "FLOPDECK_SIZE=2", "FLOPDECK_SECRET=guess", "FLOPDECK_NATS=" + b.head.address + ":" + ports(b.head)[0]}
	if got := stranger.try("rank"); got.status != 1 || !strings.Contains(got.stderr, "Authorization Violation") {
		t.Errorf("a wrong secret: %+v", got)
	}

	// For longer than any limit, one rank gets a hundredth of the time, and the other waits for it.
	for range 12 {
		signal(t, r.Ranks[1].PID, syscall.SIGSTOP)
		time.Sleep(time.Second)
		signal(t, r.Ranks[1].PID, syscall.SIGCONT)
		time.Sleep(10 * time.Millisecond)
	}
	cases := func() int { now := r.result("show " + r.ID); return len(now.Section("HPL").Table("cases").Cases) }
	before := cases()
	eventually(t, "the run goes on", func() bool { return cases() > before })
	signal(t, -r.cmd.Process.Pid, syscall.SIGINT)
	r.expectEnd(130, shared.Cancelled)
	b.expectNothingLeft()
}
