package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// longRun is an HPCC run whose first sections end at once, and whose HPL sweep goes on for minutes.
type longRun struct {
	user
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
	shared.Result
}

func startLongRun(u user, transport string, more ...string) *longRun {
	u.t.Helper()
	twenty := func(value string) string { return strings.Repeat(value+" ", 20) }
	path := input(u.t, map[int]string{6: "900", 11: "1", 12: "2", 14: "20", 15: twenty("2"), 16: "20", 17: twenty("4"), 18: "20", 19: twenty("2")})
	r := &longRun{user: u, cmd: u.command(append([]string{"run", "hpcc", "--np", "2", "--transport", transport, "--profile", "--input", path}, more...)...)}
	r.cmd.Stdout, r.cmd.Stderr, r.cmd.SysProcAttr = &r.stdout, &r.stderr, &syscall.SysProcAttr{Setpgid: true}
	if err := r.cmd.Start(); err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() { _ = r.cmd.Process.Kill() })
	eventually(u.t, "HPL is under way", func() bool {
		if runs := u.runs(); len(runs) > 0 {
			r.Result = u.result("show " + runs[0].ID)
		}
		hpl := r.Section("HPL")
		return hpl != nil && len(hpl.Table("cases").Cases) > 0
	})
	return r
}

// expectEnd checks how the run ended, that its finished sections are kept, and that nothing else is.
func (r *longRun) expectEnd(exit int, status shared.Status) {
	r.t.Helper()
	if _ = r.cmd.Wait(); r.cmd.ProcessState.ExitCode() != exit {
		r.t.Errorf("exit status %d, want %d:\n%s", r.cmd.ProcessState.ExitCode(), exit, &r.stderr)
	}
	stored := r.result("show " + r.ID)
	if stored.Status != status || !stored.Section("SingleFFT").Done() || stored.Section("HPL").Done() {
		r.t.Errorf("stored as %s, want %s with the sections before HPL", stored.Status, status)
	}
	if status != shared.Interrupted { // the others ask the living ranks for their profiles
		if p := stored.Profiles; len(p) == 0 || p[0].Complete || p[0].Usage("HPL.update").Wall == 0 || p[0].Usage("PTRANS").Calls == 0 {
			r.t.Errorf("the profile so far was not kept: %d ranks have one", len(p))
		}
	}
	for _, rank := range r.Ranks {
		eventually(r.t, "the ranks have gone", func() bool {
			state, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", rank.PID))
			return err != nil || bytes.Contains(state, []byte(") Z ")) // an orphan is for init to collect
		})
	}
	temp, _ := filepath.Glob(filepath.Join(r.temp, "*"))
	if data, _ := filepath.Glob(filepath.Join(r.data, "*")); len(temp) > 0 || len(data) != 1 {
		r.t.Errorf("files left: %v %v", temp, data)
	}
}

func TestADeadRankIsNamed(t *testing.T) {
	for _, transport := range transports {
		r := startLongRun(newUser(t), transport)
		victim := r.Ranks[1]
		if err := syscall.Kill(victim.PID, syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
		r.expectEnd(1, shared.Aborted)
		if want := fmt.Sprintf("flopdeck: rank 1 (host %s, process ID %d)", victim.Host, victim.PID); !strings.Contains(r.stderr.String(), want) {
			t.Errorf("over %s the error lacks %q:\n%s", transport, want, &r.stderr)
		}
	}
}

func TestCtrlCKeepsTheFinishedSections(t *testing.T) {
	r := startLongRun(newUser(t), "auto")
	if err := syscall.Kill(-r.cmd.Process.Pid, syscall.SIGINT); err != nil { // a terminal signals the whole group
		t.Fatal(err)
	}
	r.expectEnd(130, shared.Cancelled)
	if _, values := summary(r.stdout.String()); !strings.Contains(r.stdout.String(), "End of SingleFFT section.") || values["Success"] != "0" || values["HPL_Tflops"] != "-1" {
		t.Errorf("the report is\n%s", &r.stdout)
	}
}

func TestAKilledOwnerFreesTheQueue(t *testing.T) {
	u := newUser(t)
	first := startLongRun(u, "auto")
	second := u.command("run", "dgemm", "--n", "50")
	if err := second.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the second run is stored", func() bool { return len(u.runs()) == 2 })
	time.Sleep(time.Second)
	if status := u.runs()[0].Status; status != shared.Queued {
		t.Errorf("beside a running run, another is %s", status)
	}
	if err := first.cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if err := second.Wait(); err != nil {
		t.Errorf("the second run: %v", err)
	}
	first.expectEnd(-1, shared.Interrupted)
}

func TestRanksHoldLittleBesideTheirData(t *testing.T) {
	for line, shareMB := range map[string]float64{
		"hpl --n 6000 --grid 2x1":                     8 * 6000 * 6000 / 2 / 1e6,
		"hpl --n 6000":                                8 * 6000 * 6000 / 2 / 1e6,
		"fft --n 2^23 --transport nats":               32 << 23 / 1e6,
		"ptrans --n 5000":                             2 * 8 * 5000 * 5000 / 2 / 1e6,
		"gemm --m 30 --n 30 --k 1500000 --inst=false": 1.5 * 2 * 8 * 30 * 1500000 / 1e6,
	} {
		cmd := newUser(t).command(strings.Fields("run --np 2 " + line)...)
		if err := cmd.Run(); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		// This is the largest peak among the process and its children.
		peakMB := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
		if t.Logf("%s: %.0f MB for %.0f MB of data", line, peakMB, shareMB); peakMB < shareMB/2 || peakMB > 1.2*shareMB+100 {
			t.Errorf("%s: the peak is out of bounds", line)
		}
	}
}
