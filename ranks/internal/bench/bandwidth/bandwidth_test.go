package bandwidth_test

import (
	"math"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/bandwidth"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/shared"
)

func request(m bench.Machine, options map[string]string) bench.Request {
	return bench.Request{Spec: shared.Spec{Ranks: m.Ranks, Transport: "shm", Options: options}, Machine: m}
}

func run(t *testing.T, rig benchtest.Rig) *shared.Section {
	t.Helper()
	return rig.RunStep(t, func(m bench.Machine) bench.Step {
		plan, err := bandwidth.Short.Plan(request(m, map[string]string{"start": "1001", "end": "70000", "step": "34000", "roundtrips": "5"}))
		if err != nil {
			panic(err)
		}
		return plan.Steps[0]
	})
}

func TestOverallIsTheMeanOfThePairs(t *testing.T) {
	s := run(t, benchtest.Rig{Ranks: 5})
	overall, pairs := s.Table("overall"), s.Table("pairs")
	if s.Verdict != shared.Passed || len(overall.Cases) != 3 || len(pairs.Cases) != 6 || pairs.Value(pairs.Cases[5], "pair").String() != "1 - 3" {
		t.Fatalf("the section is %+v", s)
	}
	for i, c := range overall.Cases {
		above := math.Inf(1)
		for _, key := range []string{"best", "avg", "worst"} {
			got, want := overall.Value(c, key).Float(), (pairs.Value(pairs.Cases[2*i], key).Float()+pairs.Value(pairs.Cases[2*i+1], key).Float())/2
			if !(got > 0 && got <= above && math.Abs(got/want-1) < 1e-12) || overall.Value(c, "bytes").Int() != 1001+34000*i {
				t.Errorf("row %d: %s is %v, want %v and at most %v", i, key, got, want, above)
			}
			above = got
		}
	}
}

func TestAWrongByteFails(t *testing.T) {
	for name, damage := range map[string]func([]byte){
		"in a timed trip": func(b []byte) {
			if b[0] == 'x' && b[1] == 'x' {
				b[500] = 'y'
			}
		},
		"lost in the check": func(b []byte) {
			if b[0] != b[1] {
				b[len(b)-1] = 0
			}
		},
	} {
		s := run(t, benchtest.Rig{Ranks: 2, Tamper: func(_ int, payload []byte) {
			if len(payload) > 1000 {
				damage(payload)
			}
		}})
		if s.Verdict != shared.Failed {
			t.Errorf("%s: the verdict is %q", name, s.Verdict)
		}
	}
}

func TestRefusals(t *testing.T) {
	for cause, r := range map[string]bench.Request{
		"even number of them, not 3": request(benchtest.Machine(3), nil),
		"must not be below --start":  request(benchtest.Machine(2), map[string]string{"end": "5"}),
		"use --step 46":              request(benchtest.Machine(2), map[string]string{"step": "1"}),
		"bytes would fit":            request(benchtest.Machine(2), map[string]string{"start": "2^39", "end": "2^39"}),
	} {
		if _, err := bandwidth.Suite.Plan(r); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("error %v, want %q", err, cause)
		}
	}
}
