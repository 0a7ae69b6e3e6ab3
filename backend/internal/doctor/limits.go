package doctor

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

const (
	limitsFile = "proc/self/limits"
	statusFile = "proc/self/status"
	groupsRoot = "sys/fs/cgroup"

	// spareFiles covers a process's own descriptors, and those of connections in their handshake.
	spareFiles = 32
	// rankThreads counts the threads of Go's runtime too. Linux's limits take each thread for a process.
	rankThreads = 12
	// rankMemory is what a rank holds before it has work.
	rankMemory = 32 << 20
	// runtimeSpace is the address space that a rank needs beside its buffers.
	runtimeSpace = 2 << 30
)

func bytesOf(n float64) string { return shared.Bytes(int(n)) }

// raise says how to lift a limit, by its names in limits.conf and in systemd.
func raise(item, unit, value string) string {
	return fmt.Sprintf("Add the line `* - %s %s` to /etc/security/limits.conf (for root, `root` in place of `*`) and log in again.\n"+
		"Under systemd, as with slurmd or an agent, set `Limit%s=%s` in the unit.", item, value, unit, strings.Replace(value, "unlimited", "infinity", 1))
}

// A rank has a descriptor for each peer, and a keeper two for each rank.
func (p patient) openFiles() Finding { return p.enoughFiles(max(p.Size, 2*p.Ranks) + spareFiles) }

func (p patient) enoughFiles(needed int) Finding {
	words := p.fields(limitsFile, "Max open files")
	hard, known := amount(words[min(1, len(words)):]...) // Go raises the soft limit by itself
	switch {
	case !known:
		return unreadable(limitsFile)
	case hard < float64(needed):
		return problem("The hard limit on open files is too low for the ranks and their links.", raise("nofile", "NOFILE", "65536")).
			seeing("%.0f allowed, about %d needed", hard, needed)
	}
	return fine()
}

func (p patient) processes() Finding {
	needed := float64(rankThreads * (p.Ranks + 1))
	limit, known := amount(p.fields(limitsFile, "Max processes")...)
	if user, is := amount(p.fields(statusFile, "Uid:")...); is && user == 0 {
		limit = unlimited // root is exempt
	}
	left, groupKnown := p.tightest("pids", func(read func(string) string) (float64, bool) {
		most, limited := amount(read("pids.max"))
		current, _ := amount(read("pids.current"))
		return max(0, most-current), limited
	})
	switch {
	case known && limit < needed:
		return problem("The limit on processes, which counts threads, is too low for the ranks.", raise("nproc", "NPROC", "65536")).
			seeing("%.0f allowed, about %.0f needed", limit, needed)
	case left < needed:
		return problem("The control group allows too few more threads for the ranks.",
			"`sudo systemctl set-property user-$(id -u).slice TasksMax=infinity`, or `--pids-limit -1` for a container.").
			seeing("%.0f left, about %.0f needed", left, needed)
	case !known:
		return unreadable(limitsFile)
	case !groupKnown:
		return unreadable(groupsRoot)
	}
	return fine()
}

func (p patient) addressSpace() Finding {
	limit, known := amount(p.fields(limitsFile, "Max address space")...)
	installed, _ := p.memory("MemTotal")
	needed, remedy := runtimeSpace+installed/float64(max(1, p.Ranks)), "`ulimit -v unlimited`. If that is refused:\n"+raise("as", "AS", "unlimited")
	switch {
	case !known:
		return unreadable(limitsFile)
	case limit < runtimeSpace:
		return problem("The limit on address space leaves a rank no room for its buffers.", remedy).seeing("%s allowed", bytesOf(limit))
	case limit < needed:
		return advice("The limit on address space is below a rank's share of memory, so large problems will fail.", remedy).
			seeing("%s allowed, about %s needed", bytesOf(limit), bytesOf(needed))
	}
	return fine()
}

func (p patient) cpuTime() Finding {
	switch limit, known := amount(p.fields(limitsFile, "Max cpu time")...); {
	case !known:
		return unreadable(limitsFile)
	case limit < unlimited:
		return advice("CPU time is limited, so the ranks of a long run will be killed.", "`ulimit -t unlimited`. If that is refused:\n"+raise("cpu", "CPU", "unlimited")).
			seeing("%s for each process", shared.Duration(limit))
	}
	return fine()
}

// tightest returns the least of a limit over the control groups of this process and their parents, in both
// versions of the hierarchy. It is known if the controller's hierarchy can be seen, even without a limit in it.
func (p patient) tightest(controller string, limit func(read func(file string) string) (float64, bool)) (least float64, known bool) {
	least = unlimited
	for line := range strings.Lines(p.text("proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 || fields[1] != "" && !slices.Contains(strings.Split(fields[1], ","), controller) {
			continue
		}
		mount := path.Join(groupsRoot, fields[1])
		known = known || p.exists(path.Join(mount, "cgroup.procs"))
		for group := path.Clean("/" + fields[2]); ; group = path.Dir(group) {
			if n, is := limit(func(file string) string { return p.text(path.Join(mount, group, file)) }); is {
				least = min(least, n)
			}
			if group == "/" {
				break
			}
		}
	}
	return least, known
}

func (p patient) cpuQuota() Finding {
	cpus, known := p.tightest("cpu", func(read func(string) string) (float64, bool) {
		quota, period, is := strings.Cut(read("cpu.max"), " ")
		if !is {
			quota, period = read("cpu.cfs_quota_us"), read("cpu.cfs_period_us")
		}
		allowed, limited := amount(quota)
		of, _ := amount(period)
		return allowed / of, limited && of > 0
	})
	const remedy = "Start the container without `--cpus` or a CPU limit; for a systemd unit, `sudo systemctl set-property UNIT CPUQuota=`."
	switch {
	case cpus < float64(min(p.Ranks, len(p.CPUs))):
		return problem("The control group's CPU quota is below what the ranks use, so they will be paused many times a second.", remedy).
			seeing("%.3g CPUs for %s", cpus, shared.Count(p.Ranks, "rank"))
	case cpus < float64(len(p.CPUs)):
		return advice("The control group's CPU quota keeps a run to part of the machine.", remedy).seeing("%.3g of %d CPUs", cpus, len(p.CPUs))
	case !known:
		return unreadable(groupsRoot)
	}
	return fine()
}

func (p patient) memoryLimit() Finding {
	limit, known := p.tightest("memory", func(read func(string) string) (float64, bool) {
		return amount(read("memory.max") + read("memory.limit_in_bytes")) // a group has one of the two
	})
	installed, installedKnown := p.memory("MemTotal")
	const remedy = "Ask for all memory: `srun --mem=0`, a container without `--memory`, or `sudo systemctl set-property UNIT MemoryMax=infinity`."
	switch {
	case limit < p.leastMemory():
		return problem("The control group's memory limit is too low for the ranks.", remedy).seeing("%s allowed, at least %s needed", bytesOf(limit), bytesOf(p.leastMemory()))
	case limit < mostOfMemory*installed:
		return advice("The control group's memory limit makes problems smaller, which lowers HPL.", remedy).seeing("%s of %s", bytesOf(limit), bytesOf(installed))
	case !known:
		return unreadable(groupsRoot)
	case limit < unlimited && !installedKnown:
		return unreadable(memoryFile)
	}
	return fine()
}

func (p patient) affinity() Finding {
	switch {
	case len(p.CPUs) == 0 || p.Online == 0:
		return unreadable(cpuFolder + "/online")
	case len(p.CPUs) < p.Online:
		return advice("The affinity keeps a run to part of the machine.",
			"Start flopdeck without taskset or numactl; use `srun --exclusive`, `mpirun --bind-to none`, or a container without `--cpuset-cpus`.").
			seeing("CPUs %s of %d", shared.CPUList(p.CPUs), p.Online)
	}
	return fine()
}
