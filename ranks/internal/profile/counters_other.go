//go:build !linux

package profile

func openCounters([]event) counters {
	return counters{missing: "Hardware counters are read on Linux only."}
}

func (*counters) read() (counts [mostEvents]int) { return counts }
