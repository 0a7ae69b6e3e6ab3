package machine

import (
	"cmp"
	"os"
	"regexp"
	"strings"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// Node describes this host as one of a run's.
func Node() shared.Node {
	n := shared.Node{Name: System().Host, System: System(), Kernel: ranks.Catalog(ranks.Capacity{}).Kernels[1]}
	n.System.User, n.System.Group = "", "" // the run has the owner's
	n.Governor = kernelFile("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")
	n.BIOS = strings.TrimSpace(firmware("bios_version") + " " + firmware("bios_date"))
	if chosen := regexp.MustCompile(`\[(\w+)]`).FindStringSubmatch(kernelFile("/sys/kernel/mm/transparent_hugepage/enabled")); chosen != nil {
		n.HugePages = chosen[1]
	}
	return n
}

// Identity tells hosts apart, which their names may fail to.
type Identity struct {
	// Machine is the same for processes under one running operating system, which share its cores.
	Machine string `json:"machine"`
	// Host is the same for those that also share a network stack, and so can reach one another's abstract sockets.
	Host string `json:"host"`
}

// Identify returns the identity of this process.
func Identify() Identity {
	boot := cmp.Or(kernelFile("/proc/sys/kernel/random/boot_id"), System().Host)
	network, _ := os.Readlink("/proc/self/ns/net") // other systems have one stack
	return Identity{Machine: boot, Host: boot + " " + network}
}

// kernelFile returns the content of a file of Linux's, or "" if this system lacks it.
func kernelFile(path string) string {
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}
