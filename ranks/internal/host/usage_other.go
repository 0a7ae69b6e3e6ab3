//go:build !unix

package host

import "math"

// CPUSeconds returns NaN: processor time is not measured on this platform.
func CPUSeconds() float64 { return math.NaN() }

// ProcessorTimes returns zeros: they are not measured on this platform.
func ProcessorTimes() (user, system float64) { return 0, 0 }

// PeakMemory returns 0: it is not measured on this platform.
func PeakMemory() int { return 0 }
