package shared_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/compare"
)

func withFigures(figures ...shared.Figure) *shared.Result {
	return &shared.Result{Plan: shared.Plan{Groups: []shared.Group{{}}, Sections: []shared.Section{{Finished: time.Now(), Figures: figures}}}}
}

func TestASummaryStaysSmallWhateverARunHolds(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	f := shared.Figure{Key: long + "_N", Label: long, About: long, Unit: long, Value: shared.Int(1), Headline: true, Caveats: []shared.Caveat{{Label: long, About: long}}}
	r := withFigures(slices.Repeat([]shared.Figure{f}, 1000)...)
	r.System.Host, r.Origin = long, &shared.Origin{Format: long, File: long}
	r.Label = shared.Label{Title: long, Note: long, Tags: slices.Repeat([]string{long}, 1000)}
	if body, err := json.Marshal(r.Summary()); err != nil || len(body) > len(long) {
		t.Errorf("%d bytes, and the error %v", len(body), err)
	}
	if r.Label.Tags[0] != long || r.Sections[0].Figures[0].Caveats[0].Label != long {
		t.Error("the run itself was cut")
	}
}

func TestALeaderboardAndAComparisonAgreePerCore(t *testing.T) {
	keys := []string{
		"HPL_Tflops", "PTRANS_GBs", "MPIRandomAccess_GUPs", "MPIFFT_Gflops", "Gemm_Gflops", "StarDGEMM_Gflops", "StarSTREAM_Triad",
		"RandomlyOrderedRingBandwidth_GBytes", "RandomlyOrderedRingLatency_usec", "IMB_PingPong_Bandwidth",
	}
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.SampledFrom(keys).Draw(t, "key")
		r := withFigures(
			shared.Figure{Key: key, Value: shared.Real(1), Better: shared.Higher, Headline: true},
			shared.Figure{Key: "HPL_nprow", Value: shared.Int(1)}, shared.Figure{Key: "HPL_npcol", Value: shared.Int(rapid.IntRange(0, 4).Draw(t, "columns"))},
		)
		r.Spec.Ranks, r.Spec.Threads, r.Runtime.Cores = rapid.IntRange(4, 9).Draw(t, "ranks"), rapid.IntRange(0, 3).Draw(t, "threads"), rapid.IntRange(0, 40).Draw(t, "cores")
		perCore, cores := compare.New([]*shared.Result{r, r}, 0).Groups[0].Scores[0].PerCore, r.Summary().Work[key].Cores
		if (shared.ExtentOf(key) != "") != (perCore != nil) || perCore != nil && math.Abs(perCore[0].Value.Float()*cores-1) > 1e-9 {
			t.Errorf("the leaderboard divides by %g, and the comparison gives %+v", cores, perCore)
		}
	})
}

func TestASweepsSummaryNamesItsStartedPoints(t *testing.T) {
	r := shared.Result{Plan: shared.Plan{Sections: []shared.Section{{Name: shared.SweepSection, Tables: []shared.Table{{
		Columns: []shared.Column{{Key: "ranks"}, {Key: "run", Runs: true}},
		Cases:   []shared.Case{{Values: []shared.Value{shared.Int(1), shared.Text("first")}}, {Values: []shared.Value{shared.Int(2), {}}}},
	}}}}}}
	if got := r.Summary().Points; !slices.Equal(got, []string{"first"}) {
		t.Errorf("the points are %q", got)
	}
}
