package host

import (
	"fmt"
	"io/fs"
	"strings"
)

// coresFirst orders CPUs so that no core gets a second rank before each has one, and counts the cores.
func coresFirst(root fs.FS, cpus []int) (ordered []int, cores int) {
	var siblings []int
	seen := map[string]bool{}
	for _, cpu := range cpus {
		core := readText(root, fmt.Sprintf("sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu))
		if core != "" && seen[core] {
			siblings = append(siblings, cpu)
		} else {
			ordered = append(ordered, cpu)
		}
		seen[core] = true
	}
	return append(ordered, siblings...), len(ordered)
}

// readText returns the content of a file of the kernel's, or "" if this system lacks it.
func readText(root fs.FS, name string) string {
	content, _ := fs.ReadFile(root, name)
	return strings.TrimSpace(string(content))
}
