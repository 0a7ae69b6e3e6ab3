package ssh

import "golang.org/x/sys/unix"

// dieWithLogin ends even a frozen keeper, which would not notice its input closing.
func dieWithLogin() { _ = unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(unix.SIGKILL), 0, 0, 0) }
