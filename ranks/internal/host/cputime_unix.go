//go:build unix

package host

import (
	"time"

	"golang.org/x/sys/unix"
)

// CPUSeconds returns the processor time that this process has used.
func CPUSeconds() float64 {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &t)
	return time.Duration(t.Nano()).Seconds()
}
