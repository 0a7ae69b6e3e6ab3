package imbalance

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/shared"
)

func run(t *testing.T, rig benchtest.Rig, n, deal string) *shared.Section {
	return rig.RunStep(t, func(m bench.Machine) bench.Step {
		p, err := plan(bench.Request{Spec: shared.Spec{Ranks: m.Ranks, Options: map[string]string{"n": n, "deal": deal}}, Machine: m})
		if err != nil {
			panic(err)
		}
		return p.Steps[0]
	})
}

func TestEveryRowIsDealtOnceAndCounted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := problem{rapid.IntRange(2, 60).Draw(t, "n"), rapid.SampledFrom([]string{blocks, cyclic}).Draw(t, "deal")}
		ranks, dealt := rapid.IntRange(1, 9).Draw(t, "ranks"), map[int]bool{}
		for rank := range ranks {
			own, count, pairs := p.rows(rank, ranks), 0, 0
			for i := own.first; i < own.end; i += own.step {
				if dealt[i] {
					t.Fatalf("row %d is dealt twice", i)
				}
				dealt[i], count, pairs = true, count+1, pairs+i
			}
			if own.count() != count || own.pairs() != pairs {
				t.Fatalf("%+v claims %d rows and %d pairs, but has %d and %d", own, own.count(), own.pairs(), count, pairs)
			}
		}
		if len(dealt) != p.n {
			t.Fatalf("%d rows are dealt", len(dealt))
		}
	})
}

func TestTheSumIsRightHoweverItIsDealt(t *testing.T) {
	for _, deal := range []string{blocks, cyclic} {
		for _, ranks := range []int{1, 2, 5} {
			for _, n := range []string{"2", "1001"} {
				s := run(t, benchtest.Rig{Ranks: ranks}, n, deal)
				if s.Verdict != shared.Passed || len(s.Table("ranks").Cases) != ranks || !(s.Value("Imbalance_Factor").Float() > 0.999) {
					t.Errorf("%s points, %s on %d ranks: %+v", n, deal, ranks, s)
				}
			}
		}
	}
}

func TestAWrongBitInAPartialSumFailsTheRun(t *testing.T) {
	spoil := func(_ int, payload []byte) {
		if len(payload) == 8 {
			payload[0] ^= 1
		}
	}
	if s := run(t, benchtest.Rig{Ranks: 2, Tamper: spoil}, "500", cyclic); s.Verdict != shared.Failed {
		t.Errorf("the verdict is %q", s.Verdict)
	}
}
