package whatif

import (
	"testing"

	"github.com/flopdeck/flopdeck/shared/model"
)

func TestAnAddressGivesOnlyValuesThatTheSlidersHave(t *testing.T) {
	for text, want := range map[string]settings{
		"":                      asMeasured(6),
		"10_0.5_1_64_2_1000":    {10, 0.5, 1, 64, 2, 1000},
		"NaN_-1_0_7_1e9_0.001_": asMeasured(6),
	} {
		if got := readSettings(text, 6); got != want || readSettings(got.String(), 6) != got {
			t.Errorf("%q gives %v, want %v", text, got, want)
		}
	}
}

func TestAFasterNetworkChangesLatencyAndBandwidthTogether(t *testing.T) {
	got := readSettings("10_2_1_64_5_1", 8).imagine(model.Machine{Latency: 1, Bandwidth: 3, Flops: 7, Ranks: 8, Sharing: 4})
	if want := (model.Machine{Latency: 0.05, Bandwidth: 30, Flops: 35, Ranks: 64, Sharing: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
