package e2e

import (
	"os"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

// idleLoops returns a child of the process that has threads at the idle priority, and how many it has.
func idleLoops(parent int) (child *process.Process, loops int) {
	children, _ := (&process.Process{Pid: int32(parent)}).Children()
	for _, child = range children {
		threads, _ := os.ReadDir("/proc/" + strconv.Itoa(int(child.Pid)) + "/task")
		for _, thread := range threads {
			id, _ := strconv.Atoi(thread.Name())
			if attr, err := unix.SchedGetAttr(id, 0); err == nil && attr.Policy == unix.SCHED_IDLE {
				loops++
			}
		}
		if loops > 0 {
			return child, loops
		}
	}
	return nil, 0
}

func TestAnEmulatedLinkKeepsTheCPUsAwakeUntilItsOwnerDies(t *testing.T) {
	t.Parallel()
	if runtime.GOMAXPROCS(0) < runtime.NumCPU() {
		t.Skip("under a CPU quota, the CPUs are left to halt")
	}
	owner := newUser(t).start("run", "imb", "--np", strconv.Itoa(runtime.NumCPU()+1), "--link", "latency=500ms", "PingPong")
	var awake *process.Process
	eventually(t, "each CPU has an idle loop", func() bool {
		var loops int
		awake, loops = idleLoops(owner.Process.Pid)
		return loops == runtime.NumCPU()
	})
	if err := owner.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the loops have gone", func() bool {
		states, err := awake.Status()
		return err != nil || slices.Contains(states, process.Zombie)
	})
}
