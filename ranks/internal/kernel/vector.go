package kernel

import "math"

// Elementwise sets dst to x, q·x, x + y or q·x + y. It ignores the arguments that its formula lacks.
//
// Streaming lets the stores bypass the caches, and then dst must start on a 64-byte boundary.
type Elementwise func(dst []float64, q float64, x, y []float64, streaming bool)

func copyVector(dst []float64, _ float64, x, _ []float64, _ bool) { copy(dst, x) }

func scale(dst []float64, q float64, x, _ []float64, _ bool) {
	for i, v := range x[:len(dst)] {
		dst[i] = q * v
	}
}

func add(dst []float64, _ float64, x, y []float64, _ bool) {
	y = y[:len(dst)]
	for i, v := range x[:len(dst)] {
		dst[i] = v + y[i]
	}
}

func triad(dst []float64, q float64, x, y []float64, _ bool) {
	y = y[:len(dst)]
	for i, v := range x[:len(dst)] {
		dst[i] = q*v + y[i]
	}
}

// maxAbs returns the largest magnitude in x, passing over NaNs.
func maxAbs(x []float64) (largest float64) {
	for _, v := range x {
		if math.Abs(v) > largest {
			largest = math.Abs(v)
		}
	}
	return largest
}

func addFloat32(dst, x, y []float32) {
	y = y[:len(dst)]
	for i, v := range x[:len(dst)] {
		dst[i] = v + y[i]
	}
}
