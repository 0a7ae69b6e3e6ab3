package suites_test

import (
	"math"
	"slices"
	"testing"

	"github.com/flopdeck/flopdeck/ranks/internal/bench"
	"github.com/flopdeck/flopdeck/ranks/internal/bench/benchtest"
	"github.com/flopdeck/flopdeck/ranks/internal/suites"
	"github.com/flopdeck/flopdeck/shared"
)

func planPreset(t *testing.T, suite, preset string, m bench.Machine) bench.Plan {
	t.Helper()
	plan, err := suites.Plan(bench.Request{Spec: shared.Spec{Suite: suite, Preset: preset, Ranks: m.Ranks}, Machine: m})
	if err != nil || !plan.ByPreset {
		t.Fatalf("%s %s on %+v: by preset %t, error %v", preset, suite, m, plan.ByPreset, err)
	}
	return plan
}

func TestPresetsGrowUntilFullFillsMemory(t *testing.T) {
	for _, ranks := range []int{1, 2, 7, 16} {
		// Where a rank has little memory, its process and its panels take a part of the 80%.
		for memory, least := range map[int]float64{4 << 30: 0.7, 256 << 30: 0.79} {
			m, n := benchtest.Machine(ranks), 0
			m.Memory = memory
			for _, preset := range []string{shared.Quick, shared.Standard, shared.Full} {
				previous := n
				if n = planPreset(t, shared.AllSuites, preset, m).HPL.N[0]; n <= previous {
					t.Errorf("%d ranks in %s: %s has N = %d after %d", ranks, shared.Bytes(memory), preset, n, previous)
				}
			}
			if share := 8 * float64(n*n) / float64(memory); share < least || share > 0.8 {
				t.Errorf("%d ranks in %s: full fills %.3f", ranks, shared.Bytes(memory), share)
			}
		}
	}
}

func TestQuickKeepsItsBudgetOnTwoCores(t *testing.T) {
	for ranks := 1; ranks <= 64; ranks++ {
		m := benchtest.Machine(ranks)
		m.Cores, m.Memory = 2, 4<<30
		// Messages slow down as ranks take turns.
		crowding := max(1, float64(ranks)/2)
		m.Latency, m.Bandwidth = m.Latency*crowding, m.Bandwidth/crowding
		if got, budget := planPreset(t, shared.AllSuites, shared.Quick, m).Seconds(), (bench.Request{}).Budget(); !(got > 0 && got <= budget) {
			t.Errorf("%d ranks are expected to take %.1f s of %g", ranks, got, budget)
		}
	}
}

// A run is repeated with its sizes spelt out, and must then keep its time limits.
func TestAPresetBesideASizeKeepsItsTimeBound(t *testing.T) {
	for _, command := range []string{"hpcc n=1000", "randomaccess n=1024"} {
		for preset, want := range map[string]float64{"": 60, shared.Quick: 2.5} {
			spec := parse(command, 2)
			spec.Preset = preset
			plan, err := suites.Plan(bench.Request{Spec: spec, Machine: benchtest.Machine(2)})
			if err != nil {
				t.Fatal(err)
			}
			global := slices.IndexFunc(plan.Steps, func(s bench.Step) bool { return s.Section.Name == "MPIRandomAccess" })
			if got := plan.Steps[global].Section.Value("MPIRandomAccess_TimeBound").Float(); got != want || plan.ByPreset != (preset != "") {
				t.Errorf("%s with the preset %q has a bound of %g s, want %g; by preset: %t", command, preset, got, want, plan.ByPreset)
			}
		}
	}
}

func TestPlansDescribeAllThatTheyShow(t *testing.T) {
	for _, suite := range suites.All() {
		for _, ranks := range []int{2, 6} {
			plan, seen := planPreset(t, suite.Name, shared.Quick, benchtest.Machine(ranks)), map[string]bool{}
			described := func(key, label, about, group string) {
				listed := slices.ContainsFunc(plan.Groups, func(g shared.Group) bool { return g.Title == group && g.About != "" })
				if seen[key] || label == "" || about == "" || !listed {
					t.Errorf("%s: %s (seen before: %t) has label %q, about %q and group %q", suite.Name, key, seen[key], label, about, group)
				}
				seen[key] = true
			}
			for _, step := range plan.Steps {
				s := step.Section
				if seen["section "+s.Name] || !(s.Expected >= 0) || math.IsInf(s.Expected, 0) {
					t.Errorf("%s: section %s is repeated, or expects %g s", suite.Name, s.Name, s.Expected)
				}
				seen["section "+s.Name] = true
				for _, f := range s.Figures {
					described(f.Key, f.Label, f.About, f.Group)
				}
				for _, table := range s.Tables {
					described(s.Name+" "+table.Key, table.Title, table.About, table.Group)
					for _, column := range table.Columns {
						described(s.Name+" "+table.Key+" "+column.Key, column.Label, table.About, table.Group)
					}
				}
			}
		}
	}
}
