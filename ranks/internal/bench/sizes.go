package bench

import "math/bits"

// Largest returns the largest n up to limit for which fits holds, or 0. fits must not hold again once it has failed.
func Largest(limit int, fits func(n int) bool) int {
	low, high := 0, limit
	for low < high {
		if middle := high - (high-low)/2; fits(middle) {
			low = middle
		} else {
			high = middle - 1
		}
	}
	return low
}

// PowerOfTwo returns the largest that is not above n, or 0.
func PowerOfTwo(n int) int { return 1 << bits.Len(uint(n)) >> 1 }

// Coarse rounds down to 2 or 3 times a power of two, so that the noise of the calibration seldom changes a size. It is at least 1.
func Coarse(x float64) int {
	half := max(1, PowerOfTwo(int(x))/2)
	return max(1, int(x)/half) * half
}
