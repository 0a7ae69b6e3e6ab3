package model

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestFormulasGiveWhatIsWorkedOutByHand(t *testing.T) {
	m := Machine{Latency: 1e-3, Bandwidth: 1e6, Flops: 1e9, Ranks: 8, Sharing: 4}
	works := Collectives()
	for _, c := range []struct {
		work Work
		size float64
		want Time
	}{
		{works[0], 1000, Time{3e-3, 3e-3, 0}},               // three levels of a tree
		{works[2], 64 << 10, Time{7e-3, 8 * 32768e-6, 0}},   // two segments over seven hops
		{works[3], 1000, Time{1e-3, 7e-3, 0}},               // seven messages through one port
		{SUMMA(), 128, Time{6e-3, 65536e-6, 4 * 524288e-9}}, // two panels on 2 x 4, with four ranks to a core
	} {
		got := c.work.Predict(m, c.size)
		if math.Abs(got.Latency-c.want.Latency)+math.Abs(got.Bandwidth-c.want.Bandwidth)+math.Abs(got.Compute-c.want.Compute) > 1e-12 {
			t.Errorf("%s %s: %+v, want %+v", c.work.Operation, c.work.Algorithm, got, c.want)
		}
	}
}

func TestNoLargerProblemIsPredictedToBeQuicker(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := Machine{Latency: 1e-4, Bandwidth: 1e8, Flops: 1e10, Ranks: rapid.IntRange(1, 4096).Draw(t, "ranks"), Sharing: 1}
		size := float64(rapid.IntRange(1, 1<<20).Draw(t, "size"))
		for _, w := range append(Collectives(), SUMMA(), HPL()) {
			small, large := w.Predict(m, size), w.Predict(m, 4*size)
			if !(small.Total() >= 0 && large.Total() >= small.Total()) || m.Ranks == 1 && small.Total() != small.Compute {
				t.Fatalf("%s %s: %+v, and %+v for four times the size", w.Operation, w.Algorithm, small, large)
			}
		}
	})
}
