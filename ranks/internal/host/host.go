// Package host finds out what a process may use of the machine that it runs on.
package host

import (
	"math"
	"os"
	"runtime"
)

// Capacity is the share of a host that a run may use.
type Capacity struct {
	// CPUs lists the logical CPUs that may be used, one of each physical core first.
	// It is empty where a thread cannot be pinned.
	CPUs []int `json:"cpus"`
	// Cores and Threads count the physical cores and the logical CPUs, cut to the CPU quota.
	Cores   int `json:"cores"`
	Threads int `json:"threads"`
	// Memory is the bytes that are free within the limit of the control group.
	Memory int `json:"memory"`
	// Cache is the bytes of the last level of cache, or 0 if that is unknown.
	Cache int `json:"cache"`
}

// Usable cuts a machine's cores and free memory to the affinity and the control group of this process.
func Usable(cores, freeMemory, cache int) Capacity {
	root := os.DirFS("/")
	c := Capacity{Cores: cores, Threads: runtime.NumCPU(), Cache: cache}
	if allowed := affinity(); len(allowed) > 0 {
		c.CPUs, c.Cores = coresFirst(root, allowed)
	}
	limits := readLimits(root)
	c.Threads = int(min(float64(c.Threads), max(1, math.Floor(limits.cpus))))
	c.Cores = max(1, min(c.Cores, c.Threads))
	c.Memory = int(min(float64(freeMemory), limits.memory))
	return c
}
