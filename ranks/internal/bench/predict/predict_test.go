package predict

import (
	"math"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/model"
)

func runSmall(t *testing.T, rig benchtest.Rig) *shared.Result {
	spec := shared.Spec{Ranks: rig.Ranks, Options: map[string]string{"n": "300", "bytes": "5000"}}
	return &shared.Result{Spec: spec, Plan: *rig.Run(t, func(m bench.Machine) []bench.Step {
		m.Cores = 1              // so that waiting ranks sleep
		m.Hosts[rig.Ranks-1] = 1 // so that a clock is aligned
		p, err := plan(bench.Request{Spec: spec, Machine: m})
		if err != nil {
			t.Error(err)
		}
		return p.Steps
	})}
}

func TestEveryPredictionComesFromTheFitAlone(t *testing.T) {
	r := runSmall(t, benchtest.Rig{Ranks: 6})
	fitted, known := model.Fitted(r)
	if !known {
		t.Fatalf("the run has no fit: %+v", fitted)
	}
	works, compared := map[string]model.Work{}, map[string]bool{}
	for _, w := range append(model.Collectives(), model.SUMMA(), model.HPL()) {
		works[w.Operation+w.Algorithm] = w
	}
	for _, s := range r.Sections[1:] {
		table := s.Table(model.CasesTable)
		for _, c := range table.Cases {
			name := table.Value(c, "operation").String() + table.Value(c, "algorithm").String()
			want := 1e3 * works[name].Predict(fitted, table.Value(c, "size").Float()).Total()
			if compared[name] = true; c.Verdict != shared.Passed || !(math.Abs(table.Value(c, "predicted").Float()-want) <= 1e-9*want) {
				t.Errorf("%s has the case %v, %s; want a prediction of %g ms", s.Name, c.Values, c.Verdict, want)
			}
		}
	}
	if len(compared) != len(works) {
		t.Errorf("of %d works, only these ran: %v", len(works), compared)
	}
}

func TestDamagedMessagesFailEveryCheck(t *testing.T) {
	r := runSmall(t, benchtest.Rig{Ranks: 2, Tamper: func(_ int, payload []byte) {
		if len(payload) > 1000 { // which spares the pivots and the ranks' agreements
			payload[len(payload)/16*8+6]++
		}
	}})
	for _, s := range r.Sections {
		if s.Verdict != shared.Failed {
			t.Errorf("%s is %q", s.Name, s.Verdict)
		}
		table := s.Tables[0]
		for _, c := range table.Cases {
			if long := table.Value(c, "size").Int() > 4000; long && (c.Verdict != shared.Failed || !table.Value(c, "error").IsZero()) {
				t.Errorf("%s has the case %v, %s", s.Name, c.Values, c.Verdict)
			}
		}
	}
	if _, known := model.Fitted(r); known {
		t.Error("a failed ping-pong gives a machine to predict with")
	}
}

func TestTheFitFindsASmallLatencyBesideLongNoisyMessages(t *testing.T) {
	var bytes, seconds []float64
	for i := range 11 {
		n := float64(int(8) << (2 * i))
		bytes, seconds = append(bytes, n), append(seconds, (50e-6+n/1e8)*(1+0.02*float64(i%3-1)))
	}
	if latency, perByte := fitLine(bytes, seconds); math.Abs(latency/50e-6-1) > 0.02 || math.Abs(perByte*1e8-1) > 0.02 {
		t.Errorf("the fit is %g s and %g B/s, want 50 µs and 100 MB/s", latency, 1/perByte)
	}
}
