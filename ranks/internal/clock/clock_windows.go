package clock

import (
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32          = windows.NewLazySystemDLL("kernel32.dll")
	counter           = kernel32.NewProc("QueryPerformanceCounter").Addr()
	countsPerSecond   = query(kernel32.NewProc("QueryPerformanceFrequency").Addr())
	epoch, epochCount = preciseWallTime(), query(counter)
)

// preciseWallTime lets the readings of a host's processes agree.
func preciseWallTime() time.Time {
	var now windows.Filetime
	windows.GetSystemTimePreciseAsFileTime(&now)
	return time.Unix(0, now.Nanoseconds())
}

// query calls one of the two functions, which cannot fail. LazyProc.Call would allocate.
func query(function uintptr) (answer int64) {
	_, _, _ = syscall.SyscallN(function, uintptr(unsafe.Pointer(&answer)))
	return answer
}

// Now returns a reading for [Since].
func Now() time.Time {
	counts := query(counter) - epochCount
	seconds, rest := time.Duration(counts/countsPerSecond), time.Duration(counts%countsPerSecond) // the whole times 1e9 would overflow
	return epoch.Add(seconds*time.Second + rest*time.Second/time.Duration(countsPerSecond))
}

// Since returns the time that has passed since a reading.
func Since(t time.Time) time.Duration { return Now().Sub(t) }
