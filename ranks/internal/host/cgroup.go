package host

import (
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// limits holds what the control groups of this process leave it. No limit is infinity.
type limits struct {
	memory float64 // bytes not yet in use
	cpus   float64
}

// readLimits takes the tightest limits of the process's groups and all their parents, in both versions
// of the hierarchy. A container sees its own group as the root, which the walk upwards reaches.
func readLimits(root fs.FS) limits {
	l := limits{math.Inf(1), math.Inf(1)}
	for line := range strings.Lines(readText(root, "proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 {
			continue
		}
		controllers := strings.Split(fields[1], ",")
		for group := path.Clean("/" + fields[2]); ; group = path.Dir(group) {
			read := func(name string) string { return readText(root, path.Join("sys/fs/cgroup", fields[1], group, name)) }
			switch {
			case fields[1] == "":
				l.limitMemory(read("memory.max"), read("memory.current"), read("memory.stat"), "")
				quota, period, _ := strings.Cut(read("cpu.max"), " ")
				l.limitCPUs(quota, period)
			case slices.Contains(controllers, "memory"):
				l.limitMemory(read("memory.limit_in_bytes"), read("memory.usage_in_bytes"), read("memory.stat"), "total_")
			case slices.Contains(controllers, "cpu"):
				l.limitCPUs(read("cpu.cfs_quota_us"), read("cpu.cfs_period_us"))
			}
			if group == "/" {
				break
			}
		}
	}
	return l
}

func (l *limits) limitMemory(limit, usage, statistics, prefix string) {
	if number(limit) <= 0 {
		return
	}
	used := number(usage)
	for line := range strings.Lines(statistics) {
		// Cached files are dropped when the memory is needed.
		if key, value, _ := strings.Cut(strings.TrimSpace(line), " "); key == prefix+"inactive_file" || key == prefix+"active_file" {
			used -= number(value)
		}
	}
	l.memory = min(l.memory, max(0, number(limit)-max(0, used)))
}

func (l *limits) limitCPUs(quota, period string) {
	if number(quota) > 0 && number(period) > 0 {
		l.cpus = min(l.cpus, number(quota)/number(period))
	}
}

// number returns 0 for "max" and for a file that is missing.
func number(text string) float64 {
	x, _ := strconv.ParseFloat(text, 64)
	return x
}
