//go:build !race

package comm_test

const raceDetector = false
