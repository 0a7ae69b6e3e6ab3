package imb_test

import (
	"flag"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/flopdeck/flopdeck/backend/internal/importer/importertest"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// factors holds a benchmark of each layout, with how many times its size counts towards throughput.
var factors = map[string]float64{"PingPong": 1, "Exchange": 4, "Allreduce": 0, "Barrier": 0, "Biband": 2}

func drawRun(t *rapid.T) *shared.Result {
	one := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, label) }
	names := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"PingPong", "Exchange", "Allreduce", "Barrier", "Biband"}), 1, 3, rapid.ID).Draw(t, "names")
	spec := shared.Spec{Suite: "imb", Ranks: 4, Transport: one("transport", "shm", "nats", "tcp,shm"), Options: map[string]string{
		"benchmarks": strings.Join(names, ","), "multi": one("multi", "off", "0", "1"), "check": one("check", "true", "false"), "map": one("map", "1x1", "2x2"),
	}}
	plan, err := ranks.Declare(spec)
	if err != nil {
		t.Fatal(err)
	}
	for i := range plan.Sections {
		s := &plan.Sections[i]
		s.Finished = time.Unix(1e9, 0)
		for transport := range strings.SplitSeq(spec.Transport, ",") {
			for processes := 2; processes == 2 || processes == 4 && names[i] != "PingPong"; processes *= 2 {
				drawTable(t, &s.Tables[0], transport, processes)
			}
		}
	}
	return &shared.Result{Spec: spec, Plan: plan}
}

func drawTable(t *rapid.T, table *shared.Table, transport string, processes int) {
	rows, sizes := 1, []int{0, 8, 1 << 22}
	if table.Has("group") {
		rows = 4 / processes
	}
	if !table.Has("bytes") {
		sizes = sizes[:1]
	}
	for _, size := range sizes {
		for group := range rows {
			slowest, messages := rapid.Float64Range(0.01, 1e7).Draw(t, "time"), factors[table.Title]
			if table.Title == "Biband" {
				messages *= float64(256 * processes / 2)
			}
			values := map[string]shared.Value{
				"transport": shared.Text(transport), "processes": shared.Int(processes), "groups": shared.Int(4 / processes), "group": shared.Int(group),
				"bytes": shared.Int(size), "repetitions": shared.Int(rapid.IntRange(1, 1000).Draw(t, "repetitions")), "defects": shared.Real(0),
				"t_min": shared.Real(slowest / 3), "t_max": shared.Real(slowest), "t_avg": shared.Real(slowest / 2),
				"throughput": shared.Real(messages * float64(size) / slowest), "messages": shared.Real(1e6 * messages / slowest),
			}
			var c shared.Case
			for _, column := range table.Columns {
				c.Values = append(c.Values, values[column.Key])
			}
			table.Cases = append(table.Cases, c)
		}
	}
}

func TestOurLayoutImportsBack(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		ours := drawRun(t)
		imported := importertest.Import(t, importertest.Text(t, ours))
		importertest.SameRows(t, ours, imported)
		if got, want := imported.Spec.Command(), ours.Spec.Command(); got != want {
			t.Fatalf("%s has become %s", want, got)
		}
		for _, s := range ours.Sections {
			for _, want := range s.Figures {
				got := imported.Figure(want.Key)
				if want.Better != "" && (got == nil || got.Label != want.Label || got.About != want.About || got.Headline != want.Headline) {
					t.Fatalf("%+v has become %+v", want, got)
				}
			}
		}
		importertest.ReadsBack(t, imported)
	})
}
