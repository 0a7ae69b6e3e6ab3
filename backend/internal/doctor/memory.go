package doctor

import (
	"errors"
	"strconv"
	"strings"
)

const (
	memoryFile = "proc/meminfo"
	// mostOfMemory is the share of the installed memory that a run should be able to have.
	mostOfMemory = 0.75
	// littleSwap is what idle daemons leave there on any host.
	littleSwap = 128 << 20
)

// memory returns a line of meminfo in bytes.
func (p patient) memory(label string) (float64, bool) {
	kibibytes, known := amount(p.fields(memoryFile, label+":")...)
	return kibibytes * 1024, known
}

func (p patient) leastMemory() float64 { return rankMemory * float64(p.Ranks+1) }

func (p patient) freeMemory() Finding {
	installed, known := p.memory("MemTotal")
	free, freeKnown := p.memory("MemAvailable")
	remedy := "End what holds it: `ps -eo rss,pid,comm --sort=-rss | head` and `df -h -t tmpfs` show that."
	if reserved, _ := p.memory("Hugetlb"); reserved > (installed-free)/2 {
		remedy = "Most of the rest is reserved as static huge pages, which flopdeck does not use: `sudo sysctl vm.nr_hugepages=0`."
	}
	switch {
	case !known || !freeKnown:
		return unreadable(memoryFile)
	case free < p.leastMemory():
		return problem("Too little memory is free for the ranks.", remedy).seeing("%s free, at least %s needed", bytesOf(free), bytesOf(p.leastMemory()))
	case free < mostOfMemory*installed:
		return advice("Much of the memory is taken. That makes problems smaller, which lowers HPL.", remedy).seeing("%s of %s free", bytesOf(free), bytesOf(installed))
	}
	return fine()
}

func (p patient) swap() Finding {
	total, known := p.memory("SwapTotal")
	free, freeKnown := p.memory("SwapFree")
	switch {
	case !known || !freeKnown:
		return unreadable(memoryFile)
	case total-free > littleSwap:
		return advice("Swap is in use. A rank that is swapped out holds up all the others.", "`sudo swapoff -a` before the run, and `sudo swapon -a` after it.").
			seeing("%s of %s", bytesOf(total-free), bytesOf(total))
	}
	return fine()
}

func (p patient) hugePages() Finding {
	const file, text = "sys/kernel/mm/transparent_hugepage/enabled", "Transparent huge pages are off, which slows RandomAccess, FFT and HPL."
	switch modes := p.text(file); {
	case strings.Contains(modes, "[never]"):
		return advice(text, "`echo madvise | sudo tee /"+file+"`. To keep it, boot with `transparent_hugepage=madvise`.")
	case !strings.Contains(modes, "[always]") && !strings.Contains(modes, "[madvise]"):
		return unreadable(file)
	}
	if enabled, known := amount(p.fields(statusFile, "THP_enabled:")...); known && enabled == 0 {
		return advice(text, "What started flopdeck has switched them off with PR_SET_THP_DISABLE. Start it from another shell or service.")
	}
	return fine()
}

func (p patient) directReads() Finding {
	const (
		text      = "Ranks may not read one another's memory, so long messages within the host are copied twice."
		sysPtrace = 1 << 19
	)
	capabilities, _ := strconv.ParseUint(strings.Join(p.fields(statusFile, "CapEff:"), ""), 16, 64)
	// Scope 1 does no harm, because each rank lets its siblings in.
	switch err, scope := p.readOwnMemory(), p.text("proc/sys/kernel/yama/ptrace_scope"); {
	case errors.Is(err, errNotLinux):
		return Finding{Level: Unknown, Text: "Only Linux has this call."}
	case err != nil:
		return advice(text, "Allow process_vm_readv in the seccomp filter: `--cap-add SYS_PTRACE` for a container, `SystemCallFilter=process_vm_readv` beside a unit's other allowed calls.").
			seeing("%v", err)
	case scope == "3":
		return advice(text, "Set `kernel.yama.ptrace_scope=1` in /etc/sysctl.d, and reboot: 3 cannot be lowered.").seeing("Yama's ptrace_scope is 3")
	case scope == "2" && capabilities&sysPtrace == 0:
		return advice(text, "`sudo sysctl kernel.yama.ptrace_scope=1`").seeing("Yama's ptrace_scope is 2")
	case scope == "" && (p.exists("proc/sys/kernel/yama") || !p.exists("proc/sys/kernel")):
		return unreadable("proc/sys/kernel/yama/ptrace_scope")
	}
	return fine()
}

var errNotLinux = errors.New("not Linux")
