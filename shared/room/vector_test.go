package room

import (
	"math"
	"slices"
	"testing"
)

func FuzzVector(f *testing.F) {
	seed, _ := Vector{1, math.NaN(), math.Inf(-1)}.MarshalText()
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text []byte) {
		var v, again Vector
		if v.UnmarshalText(text) != nil {
			return
		}
		written, err := v.MarshalText()
		sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
		if err != nil || again.UnmarshalText(written) != nil || !slices.EqualFunc(v, again, sameBits) {
			t.Errorf("%v comes back as %v", v, again)
		}
	})
}
