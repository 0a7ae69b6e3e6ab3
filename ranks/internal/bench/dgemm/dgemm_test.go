package dgemm

import (
	"math"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
)

func TestEachTermOfTheProductIsChecked(t *testing.T) {
	// A case changes the arguments of the kernel.
	for name, change := range map[string]func(k *int, alpha, beta *float64){
		"nothing":        nil,
		"alpha":          func(_ *int, alpha, _ *float64) { *alpha = 1 },
		"beta":           func(_ *int, _, beta *float64) { *beta = 0 },
		"the depth":      func(k *int, _, _ *float64) { *k-- },
		"alpha, to NaN,": func(_ *int, alpha, _ *float64) { *alpha = math.NaN() },
	} {
		set := *kernel.Best()
		set.Multiply = func(tiles, k int, alpha float64, a, b []float64, beta float64, c []float64, stride int) {
			if change != nil {
				change(&k, &alpha, &beta)
			}
			kernel.Best().Multiply(tiles, k, alpha, a, b, beta, c, stride)
		}
		rig := benchtest.Rig{Ranks: 1, Kernels: func(int) *kernel.Set { return &set }}
		s := rig.RunStep(t, func(m bench.Machine) bench.Step { return Steps(m, 50, bench.Threshold)[0] })
		if s.Verdict != bench.Verdict(change == nil) {
			t.Errorf("where %s changes, the verdict is %q with a residual of %v", name, s.Verdict, s.Value("StarDGEMM_Residual"))
		}
	}
}
