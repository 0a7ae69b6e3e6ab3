//go:build unix

package ssh

import (
	"os"
	"syscall"
)

// detached keeps ssh from the terminal, so that Ctrl-C reaches the owner alone.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// killWithProxy also ends the ProxyCommand of an ssh, which may be waiting for a dead host.
func killWithProxy(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGKILL) }
