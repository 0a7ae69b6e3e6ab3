package launcher

import (
	"os/exec"
	"runtime"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// startApart starts a process that shares neither this one's CPU binding, nor the signals for its process group.
func startApart(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	runtime.LockOSThread() // a child takes the binding of the thread that starts it
	defer runtime.UnlockOSThread()
	var bound, all unix.CPUSet
	all.Fill()
	if unix.SchedGetaffinity(0, &bound) == nil && unix.SchedSetaffinity(0, &all) == nil {
		defer func() { _ = unix.SchedSetaffinity(0, &bound) }() // it was allowed a moment ago
	}
	return cmd.Start()
}

// proxyBehind returns the ID of the process that made a socket, or 0.
func proxyBehind(descriptor string) int {
	number, err := strconv.Atoi(descriptor)
	if err != nil {
		return 0
	}
	peer, err := unix.GetsockoptUcred(number, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0
	}
	return int(peer.Pid)
}
