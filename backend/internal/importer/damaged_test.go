package importer_test

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"math/rand/v2"
	"net/url"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/backend/internal/importer"
	"github.com/flopdeck/flopdeck/backend/internal/importer/importertest"
	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/backend/internal/redact"
	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/frontend"
	"github.com/flopdeck/flopdeck/shared"
)

// filled returns a finished run of a suite, with a number in every place.
func filled(spec shared.Spec) *shared.Result {
	spec.Ranks, spec.Transport = 2, shared.TCP
	r := &shared.Result{Version: shared.FormatVersion, ID: strings.Repeat("a", 26), Spec: spec, Plan: source.Blank(spec)}
	r.Ranks = []shared.Rank{{Host: "left"}, {Host: "right"}}
	r.HPL = &shared.HPLInput{
		N: []int{9}, NB: []int{3}, Grids: []shared.Grid{{P: 1, Q: 2}}, Threshold: 16,
		PFact: []int{2}, NBMin: []int{4}, NDiv: []int{2}, RFact: []int{1}, Bcast: []int{1}, Depth: []int{1},
	}
	repeats, _ := shared.NewRepeats([]shared.Value{shared.Int(1), shared.Int(2)}, shared.Higher)
	for i := range r.Sections {
		s := &r.Sections[i]
		s.Verdict = shared.Passed
		for j := range s.Figures {
			if s.Figures[j].Value = shared.Int(2); s.Figures[j].Headline {
				s.Figures[j].Repeats, s.Figures[j].PerRank = repeats, repeats.Values
			}
		}
		for j := range s.Tables {
			for row := range 2 {
				values := slices.Repeat([]shared.Value{shared.Int(row + 1)}, len(s.Tables[j].Columns))
				s.Tables[j].Cases = append(s.Tables[j].Cases, shared.Case{Values: values, Verdict: shared.Passed})
			}
		}
	}
	for rank := range 2 * len(spec.Options) {
		calls := []shared.Calls{{Name: "MPI_Send", Bucket: 8, Bytes: 16, Peer: 1 - rank, Count: 2, Total: 0.5, Min: 0.2, Max: 0.3}}
		r.Profiles = append(r.Profiles, shared.Profile{Rank: rank, Regions: []shared.Region{
			{Label: shared.NoRegion, Wall: 1}, {Label: "HPL.swap", Wall: 1, Calls: calls, Counters: map[string]int{"cycles": 5}},
		}})
	}
	source.Complete(r, r.Created.AddDate(2025, 0, 0))
	return r
}

// watched gives a run what a judged burn-in on two hosts with sensors has beside its sections.
func watched(r *shared.Result) *shared.Result {
	f, hot := r.Headlines()[0], []shared.Throttle{shared.TemperatureLimit}
	r.Route, r.Nodes = "ssh", []shared.Node{{Name: "left", Ranks: 1, Machine: 1}, {Name: "right", Ranks: 1, Network: shared.Interface{Name: "eth0", Mbps: 1000}}}
	r.Judgement = &shared.Judgement{Tolerance: 0.1, Differences: []string{"Ranks"}, Findings: []shared.Finding{
		{Key: f.Key, Operator: ">=", Bound: shared.Int(3), Baseline: shared.Int(4), Value: f.Value, Acceptance: shared.Short},
	}}
	for round := 1; round <= 2; round++ {
		r.Rounds = append(r.Rounds, shared.Rounds{
			First: round, Last: round, Started: r.Created, Finished: r.Created.AddDate(0, 0, round), Verdict: shared.Passed, Short: 1, Scores: map[string]shared.Value{f.Key: f.Value},
		})
	}
	r.Sensors = &shared.Sensors{
		Step: 1, Machines: 2, Curves: []shared.Curve{{Quantity: shared.Power, Host: "left", Values: f.PerRank}}, Throttled: []shared.Period{{From: 0, To: 1}},
		Sections: []shared.SensedSection{{Name: r.Sections[0].Name, Round: 1, Period: shared.Period{To: 2}, Watts: 9, Throttles: hot, ThrottledHosts: 1}},
		Hosts:    []shared.SensedHost{{Name: "left", GHz: 3, Joules: 18, Covers: "the CPU", Throttles: hot}},
		Missing:  []shared.MissingSensor{{Quantity: shared.Clock, Why: "no driver", Host: "right", Machines: 1}},
	}
	return r
}

// damage returns some JSON with one part replaced. The part is found by a random walk, so each level gets its share.
func damage(random *rand.Rand, tree any) any {
	switch node := tree.(type) {
	case map[string]any:
		if keys := slices.Sorted(maps.Keys(node)); len(keys) > 0 && random.IntN(12) > 0 {
			key := keys[random.IntN(len(keys))]
			for _, large := range []string{"sections", "profiles", "tables", "sensors", "rounds"} {
				if node[large] != nil && random.IntN(3) == 0 {
					key = large
				}
			}
			node[key] = damage(random, node[key])
			return node
		}
	case []any:
		if len(node) > 0 && random.IntN(8) > 0 {
			i := random.IntN(len(node))
			node[i] = damage(random, node[i])
			return node
		}
		return []any{nil, slices.Concat(node, node), node[len(node)/2:]}[random.IntN(3)]
	case float64:
		return []any{-1, 0, 7, 1 << 62, -1 << 62, 1e308, 1e-320, "NaN", "-Inf", "text", nil}[random.IntN(11)]
	case string:
		return []any{"", `"><script>%s</script>`, "HPL", "failed"}[random.IntN(4)]
	}
	return nil
}

// view shows a result in every way that a user can ask for, and returns its page.
func view(t *testing.T, r, sound *shared.Result) (page string) {
	defer func() {
		if problem := recover(); problem != nil {
			t.Errorf("%v\n%s", problem, debug.Stack())
		}
	}()
	for name := range strings.SplitSeq(report.Names(), ", ") {
		if format, _ := report.Find(name); name != "html" && name != "json" {
			_ = format.Write(io.Discard, r) // a format may decline a run that lacks what it needs
		}
	}
	redact.Names(r).Summary()
	other := strings.Repeat("b", 26)
	compared, _, _ := frontend.Compare(url.Values{"runs": {sound.ID + "," + other}}, func(id string) (*shared.Result, error) {
		return map[string]*shared.Result{sound.ID: sound, other: r}[id], nil
	})
	return frontend.Run(r).HTML + compared.HTML
}

var injected = regexp.MustCompile(`.{0,80}<script>`)

// Anybody with an upload token can send an export, so a damaged one is either refused or harmless.
func TestNoViewTrustsAnExport(t *testing.T) {
	const rounds = 24
	for _, spec := range []shared.Spec{
		{Suite: "hpcc"}, {Suite: "hpl", Options: map[string]string{"tune": "true"}}, {Suite: "gemm"}, {Suite: "bandwidth"},
		{Suite: "imb", Options: map[string]string{"benchmarks": "Exchange"}}, {Suite: "check"}, {Suite: "predict"}, {Suite: "roofline"},
	} {
		random, sound, accepted := rand.New(rand.NewPCG(1, 1)), watched(filled(spec)), 0
		export, _ := json.Marshal(sound)
		for range rounds {
			var tree any
			_ = json.Unmarshal(export, &tree)
			damaged, _ := json.Marshal(damage(random, damage(random, tree)))
			file, err := importer.Read("", bytes.NewReader(damaged))
			if err != nil {
				continue
			}
			accepted++
			if markup := injected.FindString(view(t, file.Runs[0], sound)); markup != "" || t.Failed() {
				t.Fatalf("a damaged run of %s was not harmless: %s", spec.Suite, markup)
			}
		}
		if accepted < rounds/4 {
			t.Errorf("only %d damaged runs of %s reached the views", accepted, spec.Suite)
		}
	}
}

func TestAnImportedSweepNamesNoRunsOfItsOldStore(t *testing.T) {
	point, r := strings.Repeat("p", 26), filled(shared.Spec{Suite: "gemm"})
	r.Sections = []shared.Section{{Name: shared.SweepSection, Tables: []shared.Table{{
		Columns: []shared.Column{{Key: "ranks"}, {Key: "run", Runs: true}, {Key: "remarks"}},
		Cases:   []shared.Case{{Values: []shared.Value{shared.Int(4), shared.Text(point), shared.Text("noisy")}}},
	}}}}
	for range 2 {
		export, _ := json.Marshal(r)
		r = importertest.Import(t, string(export), "stayed in the store that made them")
		if again, _ := json.Marshal(r); bytes.Contains(again, []byte(point)) || importertest.Column(&r.Sections[0], "remarks") != "noisy" {
			t.Fatalf("it became %s", again)
		}
	}
}

func TestAMisspeltVerdictIsRefusedAnywhere(t *testing.T) {
	export, _ := json.Marshal(watched(filled(shared.Spec{Suite: "gemm"})))
	places := regexp.MustCompile(`"verdict":"(passed)"`).FindAllSubmatchIndex(export, -1)
	if len(places) < 5 {
		t.Fatalf("the export has only %d verdicts", len(places))
	}
	for _, at := range places {
		_, err := importer.Read("", bytes.NewReader(slices.Concat(export[:at[2]], []byte("Failed"), export[at[3]:])))
		if err == nil || !strings.Contains(err.Error(), `the verdict "Failed"`) {
			t.Errorf("after %s: %v", export[max(0, at[0]-60):at[0]], err)
		}
	}
}

func FuzzExport(f *testing.F) {
	sound := filled(shared.Spec{Suite: "bandwidth"})
	for _, r := range []*shared.Result{sound, watched(filled(shared.Spec{Suite: "gemm"}))} {
		export, _ := json.Marshal(r)
		f.Add(export)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		file, err := importer.Read("", bytes.NewReader(content))
		if err != nil {
			return
		}
		if markup := injected.FindString(view(t, file.Runs[0], sound)); markup != "" {
			t.Errorf("the page has a script: %s", markup)
		}
		export, err := json.Marshal(file.Runs[0])
		if err != nil {
			t.Fatal(err)
		}
		importertest.Runs(t, string(export), 1)
	})
}
