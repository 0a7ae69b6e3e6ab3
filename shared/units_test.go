package shared

import (
	"math"
	"testing"
)

func checkFormat[T any](t *testing.T, format func(T) string, cases map[string]T) {
	t.Helper()
	for want, value := range cases {
		if got := format(value); got != want {
			t.Errorf("%v is shown as %q, want %q", value, got, want)
		}
	}
}

func TestRound(t *testing.T) {
	checkFormat(t, Round, map[string]float64{
		"0": 0, "10.00": 9.9996, "1.000": 1, "-12.35": -12.3456, "460.8": 460.8, "1000": 1000, "123457": 123456.7, "0.002137": 0.00213742,
		"1.11e-16": 0x1p-53, "1.5e+12": 1.5e12, "NaN": math.NaN(), "+Inf": math.Inf(1),
	})
}

func TestBytes(t *testing.T) {
	checkFormat(t, Bytes, map[string]int{"0 B": 0, "1023 B": 1023, "1 KiB": 1024, "1 MiB": 1<<20 - 1, "1.5 GiB": 3 << 29, "8 EiB": math.MaxInt})
}

func TestDuration(t *testing.T) {
	checkFormat(t, Duration, map[string]float64{"under 1 s": 0.4, "59 s": 59.4, "1 min 0 s": 59.6, "3 min 20 s": 200, "1 h 0 min": 3600, "25 h 1 min": 90060})
}

func TestScore(t *testing.T) {
	checkFormat(t, func(f Figure) string {
		number, unit := f.Score()
		return number + "|" + unit
	}, map[string]Figure{
		"failed|":       {Value: Real(99), Unit: "GB/s", Verdict: Failed},
		"|":             {Unit: "GB/s"},
		"7.216|GB/s":    {Value: Real(7.21632), Unit: "GB/s", Verdict: Unchecked},
		"353.2|GFlop/s": {Value: Real(0.353238), Unit: "TFlop/s", Verdict: Passed},
		"1.500|TFlop/s": {Value: Real(1.5), Unit: "TFlop/s", Verdict: Passed},
	})
}
