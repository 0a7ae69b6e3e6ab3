//go:build !linux

package host

func affinity() []int { return nil }

// Pin reports that a thread cannot be pinned on this platform.
func Pin(int) bool { return false }
