//go:build unix

package host

import (
	"os"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// CPUSeconds returns the processor time that this process has used.
func CPUSeconds() float64 {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &t)
	return time.Duration(t.Nano()).Seconds()
}

// ProcessorTimes returns the seconds that this process has spent in its own code and in the kernel.
func ProcessorTimes() (user, system float64) {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano()).Seconds(), time.Duration(usage.Stime.Nano()).Seconds()
}

// PeakMemory returns the largest resident size that this process has had, in bytes.
func PeakMemory() int {
	// Linux's getrusage would count the parent's peak from before the exec.
	if _, rest, found := strings.Cut(readText(os.DirFS("/"), "proc/self/status"), "VmHWM:"); found {
		return 1024 * int(number(strings.Fields(rest)[0]))
	}
	var usage unix.Rusage
	if _ = unix.Getrusage(unix.RUSAGE_SELF, &usage); runtime.GOOS == "darwin" {
		return int(usage.Maxrss)
	}
	return 1024 * int(usage.Maxrss)
}
