//go:build trial

package e2e

import (
	"fmt"
	"math"
	"testing"

	"github.com/flopdeck/flopdeck/shared/model"
)

func TestTrialPredict(t *testing.T) {
	const link, mostError = "latency=1ms,bandwidth=20MB/s", 25
	for _, ranks := range []int{2, 4, 8} {
		r := newUser(t).result(fmt.Sprintf("run predict --np %d --link %s", ranks, link))
		t.Logf("%d ranks in %.0f s: fitted %.0f µs and %.2f MB/s, %.0f GFlop/s; messages to %s B, orders to %s", ranks, r.Ended.Sub(r.Started).Seconds(),
			r.Value(model.LatencyKey).Float(), r.Value(model.BandwidthKey).Float(), r.Value(model.GflopsKey).Float(), r.Value(model.BytesKey), r.Value(model.OrderKey))
		for _, s := range r.Sections[1:] {
			table, low, high := s.Table(model.CasesTable), math.Inf(1), math.Inf(-1)
			for _, c := range table.Cases {
				low, high = min(low, table.Value(c, "error").Float()), max(high, table.Value(c, "error").Float())
			}
			t.Logf("  %-20s %2d cases, errors from %+.1f%% to %+.1f%%", s.Name, len(table.Cases), low, high)
			if promised := s.Name == "PredictBcast" || s.Name == "PredictSUMMA"; promised && !(low >= -mostError && high <= mostError && low <= high) {
				t.Errorf("%s on %d ranks is off by more than %d%%", s.Name, ranks, mostError)
			}
		}
	}
}
