package p2p

import (
	"time"

	"golang.org/x/sys/unix"
)

// nap sleeps for about d or less. Go's own timers would round it up to a millisecond.
func nap(d time.Duration) {
	// waking is about what the kernel takes to run a thread again. For the rest, the rank only gives way to others.
	const waking = 25 * time.Microsecond
	if d <= waking {
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0)
		return
	}
	_ = unix.Prctl(unix.PR_SET_TIMERSLACK, 1, 0, 0, 0) // or this thread's sleeps may last 50 µs longer
	span := unix.NsecToTimespec(int64(d - waking))
	_ = unix.Nanosleep(&span, nil) // a signal only ends it early
}
