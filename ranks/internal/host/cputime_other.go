//go:build !unix

package host

import "math"

// CPUSeconds returns NaN: processor time is not measured on this platform.
func CPUSeconds() float64 { return math.NaN() }
