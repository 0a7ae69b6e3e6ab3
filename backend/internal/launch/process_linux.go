package launch

import "syscall"

// resume lets a stopped process go on.
const resume = syscall.SIGCONT

// dieWithParent ends even a frozen rank, which would not notice its lifeline closing.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
