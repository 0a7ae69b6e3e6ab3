// Package machine describes the host that flopdeck runs on, and this build of it.
package machine

import (
	"cmp"
	"fmt"
	"os"
	"os/user"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/cpuid/v2"
	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// System returns what can be detected. What cannot is left empty, for the owner to enter.
var System = sync.OnceValue(func() shared.System {
	s := shared.System{Architecture: runtime.GOARCH, Compiler: runtime.Version(), Version: Build(), CompilerFlags: buildFlags()}
	s.Host, _ = os.Hostname()
	if me, err := user.Current(); err == nil {
		s.User = me.Username
		if group, err := user.LookupGroupId(me.Gid); err == nil {
			s.Group = group.Name
		}
	}
	s.Manufacturer, s.Product = firmware("sys_vendor"), firmware("product_name")
	platform, _, release, _ := host.PlatformInformation()
	s.OS = cmp.Or(strings.TrimSpace(platform+" "+release), runtime.GOOS)
	s.OSKernel, _ = host.KernelVersion()
	if memory, err := mem.VirtualMemory(); err == nil {
		s.Memory = int(memory.Total)
	}

	s.Threads, _ = cpu.Counts(true)
	s.Cores, _ = cpu.Counts(false)
	s.Cores = cmp.Or(s.Cores, s.Threads, runtime.NumCPU())
	processors, _ := cpu.Info()
	chips := map[string]bool{}
	for _, p := range processors {
		s.CPU, s.GHz, chips[p.PhysicalID] = cmp.Or(s.CPU, p.ModelName), max(s.GHz, p.Mhz/1000), true
	}
	s.Chips, s.CPU = max(1, len(chips)), cmp.Or(s.CPU, cpuid.CPU.BrandName)
	s.Caches = caches()
	return s
})

// firmware returns a field that Linux passes on from the system's firmware, or "".
func firmware(field string) string { return kernelFile("/sys/class/dmi/id/" + field) }

// Capacity returns what a run that starts now may use.
func Capacity() (ranks.Capacity, error) {
	share, err := Share()
	return share.Capacity, err
}

// Share is [Capacity] for one of a run's seats.
func Share() (ranks.Share, error) {
	memory, err := mem.VirtualMemory()
	if err != nil {
		return ranks.Share{}, fmt.Errorf("finding the free memory: %w", err)
	}
	s, free := System(), int(memory.Available)
	return ranks.Share{Capacity: ranks.Usable(s.Cores, free, slices.Max(append([]int{0}, s.Caches...))), Free: free}, nil
}
