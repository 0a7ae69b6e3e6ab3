package profile

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

// openCounters opens the events as one group, so that one call reads all. They stay open for the life of the process.
func openCounters(events []event) counters {
	c := counters{leader: -1}
	var refusal error
	for _, e := range events {
		attributes := unix.PerfEventAttr{
			Type: e.kind, Config: e.config, Size: uint32(unsafe.Sizeof(unix.PerfEventAttr{})),
			Bits:        unix.PerfBitExcludeKernel | unix.PerfBitExcludeHv,
			Read_format: unix.PERF_FORMAT_GROUP | unix.PERF_FORMAT_TOTAL_TIME_ENABLED | unix.PERF_FORMAT_TOTAL_TIME_RUNNING,
		}
		if c.leader < 0 {
			attributes.Bits |= unix.PerfBitDisabled // an event that joins a running group would start late
		}
		fd, err := unix.PerfEventOpen(&attributes, 0, -1, c.leader, unix.PERF_FLAG_FD_CLOEXEC)
		if err != nil {
			refusal = err
			continue
		}
		if c.events = append(c.events, e); c.leader < 0 {
			c.leader = fd
		}
	}
	if c.leader >= 0 {
		if refusal = unix.IoctlSetInt(c.leader, unix.PERF_EVENT_IOC_ENABLE, 0); refusal == nil {
			return c
		}
		c = counters{leader: -1}
	}
	switch {
	case errors.Is(refusal, unix.EACCES), errors.Is(refusal, unix.EPERM):
		c.missing = "The kernel forbids hardware counters; kernel.perf_event_paranoid must be 2 or less, and a container must allow perf_event_open."
	case errors.Is(refusal, unix.ENOENT), errors.Is(refusal, unix.ENODEV), errors.Is(refusal, unix.EOPNOTSUPP):
		c.missing = "This CPU offers the kernel no hardware counters, as is usual in a virtual machine."
	default:
		c.missing = fmt.Sprintf("Hardware counters could not be opened: perf_event_open: %v.", refusal)
	}
	return c
}

// read scales the counts up if the kernel has shared the hardware with other users.
func (c *counters) read() (counts [mostEvents]int) {
	if c.leader < 0 {
		return counts
	}
	var group [3 + mostEvents]uint64 // the number of events, the time enabled, the time running, the counts
	if _, err := unix.Read(c.leader, mem.Bytes(group[:])); err == nil && group[2] > 0 {
		for i := range c.events {
			counts[i] = int(float64(group[3+i]) * float64(group[1]) / float64(group[2]))
		}
	}
	return counts
}
