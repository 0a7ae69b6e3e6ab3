package launch

import "syscall"

// dieWithParent ends even a frozen rank, which would not notice its lifeline closing.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
