//go:build !linux

package launch

import "syscall"

// resume is never sent, since no process is known to be running here.
const resume = syscall.Signal(0)

func dieWithParent() *syscall.SysProcAttr { return nil }
