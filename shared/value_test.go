package shared

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func checkRoundTrip(t rapid.TB, v Value) {
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatalf("%#v: %v", v, err)
	}
	back := Text("left over")
	if err := json.Unmarshal(data, &back); err != nil || back.kind != v.kind || back.String() != v.String() {
		t.Fatalf("%#v became %s, and then %#v, %v", v, data, back, err)
	}
}

func TestValueSurvivesJSON(t *testing.T) {
	awkward := []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 1, 1e21, 5e-324, math.MaxFloat64}
	// The texts that spell a real come back as that real.
	texts := rapid.String().Filter(func(s string) bool { return !slices.Contains([]string{"NaN", "+Inf", "-Inf"}, s) })
	values := rapid.OneOf(
		rapid.Just(Value{}), rapid.Map(rapid.Int(), Int), rapid.Map(texts, Text),
		rapid.Map(rapid.Float64(), Real), rapid.Map(rapid.SampledFrom(awkward), Real),
		rapid.Map(rapid.Int32(), func(n int32) Value { return Real(float64(n)) }),
	)
	rapid.Check(t, func(t *rapid.T) { checkRoundTrip(t, values.Draw(t, "value")) })
}

func TestValueJSON(t *testing.T) {
	for want, v := range map[string]Value{
		"null": {}, "2": Int(2), "2.0": Real(2), `"2"`: Text("2"), "9007199254740992": Int(1 << 53), "1e+21": Real(1e21),
		`"NaN"`: Real(math.NaN()), `"+Inf"`: Real(math.Inf(1)), `"-Inf"`: Real(math.Inf(-1)),
	} {
		if got, err := json.Marshal(v); err != nil || string(got) != want {
			t.Errorf("%#v is %s, %v; want %s", v, got, err, want)
		}
		checkRoundTrip(t, v)
	}
}

func FuzzValue(f *testing.F) {
	for _, seed := range []string{"null", "-0", "1E2", "1e999", "0.1", `"NaN"`, `"µs"`, `"\ud800"`, "true", "[1]", "{}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var v Value
		if json.Unmarshal(data, &v) == nil && !slices.Contains([]Value{Text("NaN"), Text("+Inf"), Text("-Inf")}, v) {
			checkRoundTrip(t, v)
		}
	})
}
