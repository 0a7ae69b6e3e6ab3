package imb

import (
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/shared"
)

func TestChoiceOfBenchmarks(t *testing.T) {
	for _, c := range []struct {
		options, first, note string
		count                int
	}{
		{"", "PingPong", "", 19},
		{"benchmarks=bcast,PINGPONG,Bcast", "Bcast", "", 2},
		{"include=biband exclude=pingpong,barrier", "PingPing", "", 18},
		{"benchmarks=Alreduce,Barrier", "Barrier", "the nearest is Allreduce", 1},
		{"benchmarks=", "PingPong", "is empty", 19},
		{"benchmarks=Bcast exclude=Bcast", "PingPong", "the default list runs", 19},
	} {
		chosen, notes := choose(request(benchtest.Machine(2), c.options).Options)
		if all := strings.Join(notes, " "); len(chosen) != c.count || chosen[0].name != c.first || !strings.Contains(all, c.note) || c.note == "" && all != "" {
			t.Errorf("%q: %d benchmarks from %s on, notes %q", c.options, len(chosen), chosen[0].name, notes)
		}
	}
}

func TestRefusals(t *testing.T) {
	for options, want := range map[string]string{
		"npmin=0":                              "the nearest to 0 is 1",
		"msglog=31":                            "the nearest to 31 is 30",
		"msglog=9:3":                           "3:9",
		"msglog=1:2:3":                         "[min:]max",
		"iter=many":                            `not "many"`,
		"time=NaN":                             "-time takes a number",
		"map=3x2":                              "needs --np 6",
		"map=4":                                "AxB",
		"off_cache=8,60":                       "the nearest to 60 is 64",
		"msgsize=0 zero_size=off":              "leaves none",
		"algorithm=ring":                       "operation=algorithm",
		"algorithm=alreduce=ring":              "the nearest is allreduce",
		"algorithm=allreduce=rng":              "the nearest is ring",
		"benchmarks=Alltoall mem=64 msglog=30": "-msglog 0:28 fits",
	} {
		if _, err := Suite.Plan(request(benchtest.Machine(4), options)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", options, err, want)
		}
	}
}

func TestQuickShortensAllButWhatTheUserChose(t *testing.T) {
	m := benchtest.Machine(64)
	m.Cores, m.Latency, m.Bandwidth = 2, 300e-6, 100e6
	largest := func(options string) (bytes int, seconds float64) {
		r := request(m, options)
		r.Preset = shared.Quick
		plan, err := Suite.Plan(r)
		if err != nil || !plan.ByPreset {
			t.Fatalf("%q: by preset %t, error %v", options, plan.ByPreset, err)
		}
		return plan.Steps[0].Section.Value("IMB_PingPong_MaxBytes").Int(), plan.Seconds()
	}
	if bytes, seconds := largest(""); bytes >= 1<<18 || seconds > 40 {
		t.Errorf("quick goes up to %d bytes in %.1f s", bytes, seconds)
	}
	if bytes, _ := largest("msglog=18"); bytes != 1<<18 {
		t.Errorf("quick changed -msglog 18 to %d bytes", bytes)
	}
	if plan, err := Short.Plan(request(m, "")); err != nil || len(plan.Steps) != 3 || plan.Seconds() > 6 {
		t.Errorf("the short form has %d steps in %.1f s, error %v", len(plan.Steps), plan.Seconds(), err)
	}
}
