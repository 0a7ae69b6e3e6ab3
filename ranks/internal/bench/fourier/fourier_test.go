package fourier

import (
	"math/big"
	"testing"
)

func TestStreamFollowsItsDefinitionAndJumps(t *testing.T) {
	s, m := streamAt(0), new(big.Int).Exp(big.NewInt(3), big.NewInt(33), nil)
	want := new(big.Int).SetUint64(uint64(s))
	for point := range 5000 {
		if jumped := streamAt(point); jumped != s || uint64(s) != want.Uint64() {
			t.Fatalf("point %d: jumping gives %d and stepping %d, want %d", point, jumped, s, want)
		}
		if z := s.next(); min(real(z), imag(z)) <= 0 || max(real(z), imag(z)) >= 1 {
			t.Fatalf("point %d is %v", point, z)
		}
		want.Mod(want.Lsh(want, 2*53), m)
	}
}

func TestRanksIsTheLargestPowerOfTwo(t *testing.T) {
	for all, want := range map[int]int{1: 1, 2: 2, 3: 2, 7: 4, 10: 8, 64: 64} {
		if got := Ranks(all); got != want {
			t.Errorf("Ranks(%d) = %d, want %d", all, got, want)
		}
	}
}
