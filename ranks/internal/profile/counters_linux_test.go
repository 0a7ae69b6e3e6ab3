package profile

import (
	"os"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/flopdeck/flopdeck/ranks/internal/mem"
)

// The kernel's software events take the same path as the hardware's, which virtual machines often lack.
func TestCountersFollowTheRegions(t *testing.T) {
	runtime.LockOSThread()
	r := New(nil)
	r.regions = newRegions([]event{
		{"clock", unix.PERF_TYPE_SOFTWARE, unix.PERF_COUNT_SW_TASK_CLOCK},
		{"unknown", unix.PERF_TYPE_SOFTWARE, 9999},
		{"faults", unix.PERF_TYPE_SOFTWARE, unix.PERF_COUNT_SW_PAGE_FAULTS},
	})
	if r.counters.missing != "" {
		t.Skip(r.counters.missing)
	}
	var arena mem.Arena
	defer arena.Release()
	const buffers = 300
	r.Benchmark("touch")
	for range buffers {
		mem.Make[byte](&arena, os.Getpagesize())
	}
	r.Benchmark("idle")
	regions := r.Snapshot().Regions
	if touch, idle := regions[1].Counters, regions[2].Counters; len(touch) != 2 || touch["faults"] < buffers || idle["faults"] >= buffers {
		t.Errorf("touching %d pages counts %v, and nothing %v", buffers, touch, idle)
	}
}

func TestMissingCountersAreExplained(t *testing.T) {
	r := New(nil)
	r.regions = newRegions([]event{{"unknown", unix.PERF_TYPE_SOFTWARE, 9999}})
	if p := r.Snapshot(); p.NoCounters == "" || p.Regions[0].Counters != nil {
		t.Errorf("the profile is %+v", p)
	}
}
