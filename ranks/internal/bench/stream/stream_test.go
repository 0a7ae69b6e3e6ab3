package stream

import (
	"math"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/ranks/internal/kernel"
	"github.com/flopdeck/flopdeck/shared"
)

func star(t *testing.T, kernels func(rank int) *kernel.Set) *shared.Section {
	t.Helper()
	return benchtest.Rig{Ranks: 2, Kernels: kernels}.RunStep(t, func(m bench.Machine) bench.Step { return Steps(m, 1000)[0] })
}

// Later operations overwrite what Copy and Scale wrote, but must carry their errors on.
func TestOneWrongElementOfAnyOperationFails(t *testing.T) {
	for name, fault := range map[string]benchtest.Fault{
		"Copy": benchtest.WrongCopy, "Scale": benchtest.WrongScale, "Add": benchtest.WrongAdd, "Triad": benchtest.WrongTriad,
	} {
		for damage, want := range map[float64]shared.Verdict{0: shared.Passed, 1e-8: shared.Failed, math.NaN(): shared.Failed} {
			if s := star(t, fault.On(1, damage)); s.Verdict != want {
				t.Errorf("%s, off by %g, is %q with an error of %v", name, damage, s.Verdict, s.Value("StarSTREAM_Error"))
			}
		}
	}
}

func TestAnOperationThatDoesNothingFails(t *testing.T) {
	for i, op := range operations {
		set := *kernel.Best()
		*[]*kernel.Elementwise{&set.Copy, &set.Scale, &set.Add, &set.Triad}[i] = func(dst []float64, q float64, x, y []float64, streaming bool) {
			if !streaming { // the ranks' own sums must still work
				kernel.Best().Add(dst, q, x, y, false)
			}
		}
		if s := star(t, func(int) *kernel.Set { return &set }); s.Verdict != shared.Failed {
			t.Errorf("without %s, the verdict is %q", op.name, s.Verdict)
		}
	}
}
