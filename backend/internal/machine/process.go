package machine

import (
	"os"
	"strconv"
	"strings"
)

// Process names a process so that no other is taken for it: not a later one with its ID, nor one in another container.
// Only Linux tells enough; elsewhere no process counts as running or as ended.
type Process struct {
	PID int `json:"pid"`
	// Space is the same for processes that see the same IDs.
	Space   string `json:"space"`
	Started string `json:"started"`
}

// Self returns this process.
func Self() Process { return Process{os.Getpid(), processSpace(), startTime(os.Getpid())} }

// Running reports whether this host can see the process, and it still runs.
func (p Process) Running() bool { return p.visible() && startTime(p.PID) == p.Started }

// Ended reports whether this host would see the process, but it has gone.
func (p Process) Ended() bool { return p.visible() && startTime(p.PID) != p.Started }

func (p Process) visible() bool { return p.Started != "" && p.Space == processSpace() }

func processSpace() string {
	ids, _ := os.Readlink("/proc/self/ns/pid")
	return Identify().Host + " " + ids
}

// startTime returns "" for a process that has ended.
func startTime(pid int) string {
	const state, started = 0, 19 // among the fields after the name
	stat := kernelFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if fields := strings.Fields(stat[strings.LastIndex(stat, ")")+1:]); len(fields) > started && fields[state] != "Z" {
		return fields[started]
	}
	return ""
}
