//go:build !unix

package launch

import (
	"os"
	"syscall"
)

// Without groups, only a rank's own process is ended.

func apart() *syscall.SysProcAttr { return nil }

func terminateGroup(leader *os.Process) { _ = leader.Kill() }
func killGroup(leader *os.Process)      { _ = leader.Kill() }

func (g *groups) followSuspension() (stop func()) { return func() {} }

// readNow is never called, since pipes have no deadlines here.
func readNow(*os.File, []byte) int { return 0 }
