package ladder

import (
	"math"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/ranks/internal/blas"
	"github.com/flopdeck/flopdeck/shared"
)

func request(n string, m bench.Machine) bench.Request {
	return bench.Request{Spec: shared.Spec{Ranks: m.Ranks, Options: map[string]string{"n": n}}, Machine: m}
}

func run(t *testing.T, n string, ranks int) *shared.Section {
	return benchtest.Rig{Ranks: ranks}.RunStep(t, func(m bench.Machine) bench.Step {
		p, err := plan(request(n, m))
		if err != nil {
			panic(err)
		}
		return p.Steps[0]
	})
}

func TestEveryRungIsRightAtEverySize(t *testing.T) {
	for n, sizes := range map[string]int{"1": 1, "131": 3} {
		s := run(t, n, 2)
		table := s.Table("sizes")
		if s.Verdict != shared.Passed || len(table.Cases) != sizes {
			t.Fatalf("n = %s is %q with %d sizes", n, s.Verdict, len(table.Cases))
		}
		for _, way := range rungs {
			if rate := s.Value(way.figure()); !(rate.Float() > 0) || rate != table.Value(table.Cases[sizes-1], way.key) {
				t.Errorf("n = %s: %s has the rate %v, and the table %v", n, way.key, rate, table.Cases)
			}
		}
	}
}

func TestOneWrongElementOfAnyRungFailsTheRun(t *testing.T) {
	for i, sound := range rungs {
		for _, damage := range []float64{1e-9, math.NaN()} {
			rungs[i].multiply = func(e *blas.Engine, a, b, c blas.Matrix) {
				sound.multiply(e, a, b, c)
				*c.At(3, 5) += damage
			}
			if s := run(t, "20", 1); s.Verdict != shared.Failed || s.Table("sizes").Cases[0].Verdict != shared.Failed {
				t.Errorf("%s, off by %g, is %q", sound.key, damage, s.Verdict)
			}
		}
		rungs[i] = sound
	}
}

func TestAnOrderPastTheLimitIsRefused(t *testing.T) {
	if _, err := plan(request("4097", benchtest.Machine(1))); err == nil || !strings.Contains(err.Error(), "at most 4096") {
		t.Errorf("the error is %v", err)
	}
}
