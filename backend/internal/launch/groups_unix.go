//go:build unix

package launch

import (
	"cmp"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// apart gives a process a session, and so a group, of its own. Unlike a mere group, that may read the terminal.
func apart() *syscall.SysProcAttr {
	attributes := cmp.Or(dieWithParent(), &syscall.SysProcAttr{})
	attributes.Setsid = true
	return attributes
}

// terminateGroup fails only if the group has ended.
func terminateGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGTERM) }

// killGroup also ends the other groups of the session, such as the one that timeout makes, where /proc lists the processes.
func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if session, err := unix.Getsid(pid); err == nil && session == leader.Pid {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	}
}

// followSuspension has Ctrl-Z stop the groups with this process, which the terminal no longer does.
func (g *groups) followSuspension() (stop func()) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGTSTP, syscall.SIGCONT)
	go func() {
		for got := range signals {
			passed := syscall.SIGCONT
			if got == syscall.SIGTSTP {
				passed = syscall.SIGSTOP
			}
			g.mu.Lock()
			for leader := range g.leaders {
				_ = syscall.Kill(-leader.Pid, passed)
			}
			if g.mu.Unlock(); passed == syscall.SIGSTOP {
				_ = syscall.Kill(os.Getpid(), passed)
			}
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}

// readNow reads what a pipe holds, without waiting and whatever its deadline.
func readNow(pipe *os.File, into []byte) (n int) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(descriptor uintptr) { n, _ = syscall.Read(int(descriptor), into) })
	}
	return n
}
