//go:build trial

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"

	"github.com/flopdeck/flopdeck/shared"
)

func init() { timeFaults = true }

// megabytes reads a line of a process's memory map, such as Rss.
func megabytes(pid int, key string) float64 {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	found := regexp.MustCompile(`(?m)^` + key + `:\s+(\d+) kB`).FindSubmatch(text)
	if found == nil {
		return 0
	}
	kibibytes, _ := strconv.ParseFloat(string(found[1]), 64)
	return kibibytes * 1024 / 1e6
}

// startAndTime returns when a run has its plan: its ranks have then joined, connected and calibrated.
func (u user) startAndTime(line string) (took time.Duration, owner int, stop func()) {
	u.t.Helper()
	cmd, begun := u.command(strings.Fields(line)...), time.Now()
	progress, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		u.t.Fatal(err)
	}
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		if strings.Contains(lines.Text(), " ranks over ") {
			go func() { _, _ = io.Copy(io.Discard, progress) }()
			return time.Since(begun), cmd.Process.Pid, func() {
				_ = cmd.Process.Signal(os.Interrupt)
				_ = cmd.Wait()
			}
		}
	}
	u.t.Fatalf("%s gave no plan", line)
	return 0, 0, nil
}

// controlTraffic counts what passes through a NATS server until a run has its plan, and in each second after that.
func controlTraffic(t *testing.T, line string) (startKB, messages, kb float64) {
	bus, err := natsserver.NewServer(&natsserver.Options{Host: "127.0.0.1", Port: natsserver.RANDOM_PORT, NoSigs: true, NoLog: true})
	if err != nil {
		t.Fatal(err)
	}
	bus.Start()
	defer bus.Shutdown()
	bus.ReadyForConnections(time.Minute)
	_, _, stop := newUser(t).startAndTime(line + " --nats " + bus.ClientURL())
	defer stop()
	const seconds = 4
	before, _ := bus.Varz(nil)
	time.Sleep(seconds * time.Second)
	after, _ := bus.Varz(nil)
	return float64(before.OutBytes) / 1e3, float64(after.OutMsgs-before.OutMsgs) / seconds, float64(after.OutBytes-before.OutBytes) / 1e3 / seconds
}

func TestTrialScale(t *testing.T) {
	fmt.Println("| Ranks | Start | Idle rank, resident | Its own part | Owner | Control traffic at the start | And each second |")
	for ranks := 8; ranks <= 128; ranks *= 2 {
		// Two ranks play ping-pong for a long time, and the others wait.
		line := fmt.Sprintf("run imb PingPong --np %d --repeat 100", ranks)
		u := newUser(t)
		took, owner, stop := u.startAndTime(line)
		time.Sleep(2 * time.Second)
		var resident, own float64
		for _, rank := range u.result("show " + u.runs()[0].ID).Ranks[2:] {
			resident, own = max(resident, megabytes(rank.PID, "Rss")), max(own, megabytes(rank.PID, "Pss"))
		}
		ownerMB := megabytes(owner, "Rss")
		stop()
		startKB, messages, kb := controlTraffic(t, line)
		fmt.Printf("| %d | %.2f s | %.1f MB | %.1f MB | %.0f MB | %.0f kB | %.0f messages, %.1f kB |\n", ranks, took.Seconds(), resident, own, ownerMB, startKB, messages, kb)
		if took > 5*time.Second || resident == 0 || resident >= 30 {
			t.Errorf("%d ranks miss the targets of 5 s and 30 MB", ranks)
		}
	}
}

func TestTrial128RanksFinishHPCCWithASmallDevShm(t *testing.T) {
	needsRoot(t, "mounting a small /dev/shm")
	h := newTestHost(t, "head", "")
	h.sh("mount -t tmpfs -o size=64m none /dev/shm")
	r := h.login(newUser(t)).result("run hpcc --np 128 --n 400 --nb 16")
	for _, s := range r.Sections {
		t.Logf("%-24s %5.1f s", s.Name, s.Finished.Sub(s.Started).Seconds())
	}
	if r.Verdict != shared.Passed || len(r.Ranks) != 128 || r.Runtime.Transport != shared.SharedMemory {
		t.Errorf("%s on %d ranks over %s", r.Verdict, len(r.Ranks), r.Runtime.Transport)
	}
}
