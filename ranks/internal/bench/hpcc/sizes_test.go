package hpcc

import (
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/shared"
)

func TestSizesAreThoseOfRealRuns(t *testing.T) {
	for _, c := range []struct {
		n, p, q, ranks int
		want           sizes
	}{
		{50000, 8, 8, 64, sizes{3607, 13020833, 33554432, 2147483648, 8388608, 268435456, 2000000}},
		{1000, 2, 2, 4, sizes{288, 83333, 131072, 524288, 32768, 65536, 2000000}},
		{10000, 2, 5, 10, sizes{1825, 3333333, 8388608, 67108864, 2097152, 8388608, 2000000}},
		{8192, 1, 1, 2, sizes{4729, 22369621, 67108864, 134217728, 16777216, 16777216, 2000000}},
		{1 << 18, 1, 1, 1, sizes{151348, 1 << 30, 1 << 36, 1 << 36, 1 << 30, 1 << 30, 2000000}}, // beyond the original's int
	} {
		if got := sizesFor(benchtest.Input(c.n, 80, c.p, c.q), c.ranks); got != c.want {
			t.Errorf("N = %d: got %+v, want %+v", c.n, got, c.want)
		}
	}
}

func TestDefaultGrid(t *testing.T) {
	for ranks, want := range map[int][2]int{1: {1, 1}, 2: {1, 2}, 6: {2, 3}, 10: {2, 5}, 19: {1, 19}, 23: {2, 11}, 37: {6, 6}, 64: {8, 8}} {
		if got := defaultGrid(ranks); got != (shared.Grid{P: want[0], Q: want[1]}) {
			t.Errorf("%d ranks get %v, want %v", ranks, got, want)
		}
	}
}
