package launch

import (
	"context"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"golang.org/x/sys/unix"

	"github.com/flopdeck/flopdeck/backend/internal/machine"
)

// keepAwake stops this host's CPUs from halting until stop is called. Ranks that share cores sleep through an
// emulated link's delays, and a halted CPU can take milliseconds to wake, which the link would seem to have taken.
//
// The loops are a process of their own, which nobody waits for: on a busy host they may not run for seconds.
func keepAwake() (stop func()) {
	cmd := ownCommand(context.Background(), AwakeCommand)
	lifeline, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return func() {} // the run is only less exact
	}
	return func() {
		_, _ = cmd.Process.Kill(), lifeline.Close()
		go func() { _ = cmd.Wait() }()
	}
}

// StayAwake spins on each CPU, below the priority of all other work, until the standard input ends.
func StayAwake() error {
	capacity, err := machine.Capacity()
	if err != nil || capacity.Threads < len(capacity.CPUs) { // the loops would use up a CPU quota
		return err
	}
	debug.SetGCPercent(-1)
	runtime.GOMAXPROCS(len(capacity.CPUs) + 1)
	for _, cpu := range capacity.CPUs {
		go spinIdly(cpu)
	}
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

func spinIdly(cpu int) {
	runtime.LockOSThread()
	var only unix.CPUSet
	only.Set(cpu)
	if unix.SchedSetaffinity(0, &only) != nil || unix.SchedSetAttr(0, &unix.SchedAttr{Policy: unix.SCHED_IDLE}, 0) != nil {
		return
	}
	for {
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0)
	}
}
