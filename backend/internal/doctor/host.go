package doctor

import (
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"
)

// Demand is what a run would ask of one host.
type Demand struct {
	// Ranks is the number of ranks on the host, of Size in all.
	Ranks int `json:"ranks"`
	Size  int `json:"size"`
	// CPUs lists the logical CPUs that they may use, and Online counts all of the host's.
	CPUs   []int `json:"cpus"`
	Online int   `json:"online"`
	// Kernel names the fastest kernels that the CPU can run.
	Kernel string `json:"kernel"`
}

// patient is a host, with all the means by which it is examined.
type patient struct {
	Demand
	root fs.FS
	// pause passes the time between two readings of the CPUs' counters.
	pause func()
	// readOwnMemory tries process_vm_readv.
	readOwnMemory func() error
}

var checks = []struct {
	topic string
	check func(patient) Finding
}{
	{"open files", patient.openFiles},
	{"processes", patient.processes},
	{"address space", patient.addressSpace},
	{"CPU time", patient.cpuTime},
	{"CPU quota", patient.cpuQuota},
	{"memory limit", patient.memoryLimit},
	{"affinity", patient.affinity},
	{"free memory", patient.freeMemory},
	{"swap", patient.swap},
	{"huge pages", patient.hugePages},
	{"load", patient.load},
	{"governor", patient.governor},
	{"turbo", patient.turbo},
	{"process_vm_readv", patient.directReads},
	{"kernels", patient.kernels},
}

// Examine checks this host. It takes half a second, and changes nothing.
func Examine(demand Demand) []Finding {
	return patient{demand, os.DirFS("/"), func() { time.Sleep(500 * time.Millisecond) }, readOwnMemory}.examine()
}

func (p patient) examine() (findings []Finding) {
	for _, c := range checks {
		findings = append(findings, c.check(p).about(c.topic))
	}
	return findings
}

// text returns "" for a file that cannot be read.
func (p patient) text(path string) string {
	content, _ := fs.ReadFile(p.root, path)
	return strings.TrimSpace(string(content))
}

// fields returns the words after a label that starts a line of a file.
func (p patient) fields(path, label string) []string {
	for line := range strings.Lines(p.text(path)) {
		if rest, is := strings.CutPrefix(line, label); is {
			return strings.Fields(rest)
		}
	}
	return nil
}

func (p patient) exists(path string) bool {
	_, err := fs.Stat(p.root, path)
	return err == nil
}

// unlimited is more than any limit. Control groups of version 1 write a number above it for none.
const unlimited = float64(1 << 62)

// amount reads the first of some words as a count or a limit.
func amount(words ...string) (n float64, known bool) {
	if len(words) == 0 {
		return 0, false
	}
	if words[0] == "unlimited" || words[0] == "max" || words[0] == "-1" {
		return unlimited, true
	}
	whole, err := strconv.ParseUint(words[0], 10, 64)
	return min(float64(whole), unlimited), err == nil
}
