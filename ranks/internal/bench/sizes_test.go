package bench

import "testing"

func TestSizesRoundDown(t *testing.T) {
	for n, want := range map[int][2]int{0: {0, 1}, 1: {1, 1}, 3: {2, 3}, 64: {64, 64}, 95: {64, 64}, 96: {64, 96}, 4095: {2048, 3072}} {
		if got := [2]int{PowerOfTwo(n), Coarse(float64(n) + 0.5)}; got != want {
			t.Errorf("%d has the power of two and the coarse size %v, want %v", n, got, want)
		}
	}
}
