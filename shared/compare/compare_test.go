package compare

import (
	"encoding/json"
	"math"
	"net/url"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/flopdeck/flopdeck/shared"
)

func run(ranks int, figures ...shared.Figure) *shared.Result {
	return &shared.Result{
		Spec: shared.Spec{Suite: "hpcc", Ranks: ranks, Transport: "shm"}, Status: shared.Finished,
		Plan: shared.Plan{Sections: []shared.Section{{Name: "S", Figures: figures}}},
	}
}

func score(key string, better shared.Direction, x float64) shared.Figure {
	return shared.Figure{Key: key, Label: key, Better: better, Value: shared.Real(x)}
}

func count(key string, n int) shared.Figure { return shared.Figure{Key: key, Value: shared.Int(n)} }

func repeated(better shared.Direction, xs ...float64) shared.Figure {
	var values []shared.Value
	for _, x := range xs {
		values = append(values, shared.Real(x))
	}
	f := score("x", better, 0)
	f.Repeats, _ = shared.NewRepeats(values, better)
	f.Value = f.Repeats.Median
	return f
}

func of(baseline int, results ...*shared.Result) *Comparison { return New(results, baseline) }

func find(c *Comparison, key string) *Score {
	for _, g := range c.Groups {
		if i := slices.IndexFunc(g.Scores, func(s *Score) bool { return s.Key == key }); i >= 0 {
			return g.Scores[i]
		}
	}
	return nil
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-12*math.Abs(b) }

var (
	rates      = rapid.Float64Range(1e-9, 1e9)
	directions = rapid.SampledFrom([]shared.Direction{shared.Higher, shared.Lower})
)

func TestRatiosAreReciprocalTransitiveAndKnowWhatIsBetter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		better, xs := directions.Draw(t, "better"), rapid.SliceOfN(rates, 3, 3).Draw(t, "values")
		ratio := func(i, baseline int) Cell {
			c := of(baseline, run(2, score("x", better, xs[0])), run(2, score("x", better, xs[1])), run(2, score("x", better, xs[2])))
			return find(c, "x").Measured[i]
		}
		b, wins := ratio(1, 0), xs[1] > xs[0] && better == shared.Higher || xs[1] < xs[0] && better == shared.Lower
		switch {
		case !near(b.Ratio*ratio(0, 1).Ratio, 1):
			t.Fatal("swapping the baseline does not invert the ratio")
		case !near(b.Ratio*ratio(2, 1).Ratio, ratio(2, 0).Ratio):
			t.Fatal("ratios do not multiply")
		case b.Outcome != Same && (b.Outcome == Better) != wins, b.Outcome != Same && (b.Ratio > 1) != wins:
			t.Fatalf("got %+v", b)
		case (b.Outcome == Same) != (b.Factor() == "1.00×"):
			t.Fatalf("%s is called %s", b.Factor(), b.Outcome)
		case ratio(0, 0).Ratio != 0:
			t.Fatal("the baseline has a ratio")
		}
	})
}

func TestADifferenceIsWithinSpreadUnlessOneRunAlwaysWon(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		better, values := directions.Draw(t, "better"), rapid.SliceOfN(rapid.Float64Range(1, 3), 2, 5)
		as, bs := values.Draw(t, "a"), values.Draw(t, "b")
		b := repeated(better, bs...)
		if rapid.Bool().Draw(t, "once") {
			bs, b = bs[:1], score("x", better, bs[0])
		}
		apart := slices.Max(as) < slices.Min(bs) || slices.Max(bs) < slices.Min(as)
		if got := find(of(0, run(2, repeated(better, as...)), run(2, b)), "x").Measured[1]; (got.Outcome == WithinSpread) == apart {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestWhatFailedOrIsAbsentHasNoRatio(t *testing.T) {
	good, failed, absent := score("HPL_Tflops", shared.Higher, 2), score("HPL_Tflops", shared.Higher, 9), score("HPL_Tflops", shared.Higher, 0)
	failed.Verdict, absent.Value = shared.Failed, shared.Value{}
	for _, bad := range []shared.Figure{failed, absent, score(good.Key, good.Better, math.NaN()), score(good.Key, good.Better, -1), score(good.Key, good.Better, 0)} {
		for baseline := range 2 {
			s := find(of(baseline, run(2, bad), run(2, good), run(2, good)), good.Key)
			for _, cells := range [][]Cell{s.Measured, s.Total, s.PerCore} {
				if cells[0].Ratio != 0 || (cells[2].Ratio == 0) != (baseline == 0) || cells[0].Failed != (bad.Verdict == shared.Failed) || cells[0].Value.Float() > 0 {
					t.Errorf("%v against run %d gives %+v", bad.Value, baseline, cells)
				}
			}
		}
	}
}

func TestTotalsAndValuesPerCore(t *testing.T) {
	figures := []shared.Figure{count("HPL_nprow", 2), count("HPL_npcol", 2), count("MPIFFT_Procs", 4)}
	cases := []struct {
		key            string
		total, perCore float64
	}{
		{"HPL_Tflops", 24, 3}, {"MPIFFT_Gflops", 24, 3}, {"MPIRandomAccess_GUPs", 24, 4}, {"StarDGEMM_Gflops", 144, 12},
		{"StarRandomAccess_GUPs", 144, 24}, {"RandomlyOrderedRingBandwidth_GBytes", 144, 24}, {"SingleSTREAM_Triad", 0, 12},
		{"AvgPingPongBandwidth_GBytes", 0, 0},
	}
	for _, c := range cases {
		figures = append(figures, score(c.key, shared.Higher, 24))
	}
	threaded, unknown := run(6, figures...), run(0, figures...)
	threaded.Spec.Threads, threaded.Runtime.Cores = 2, 12
	compared := of(0, threaded, unknown)
	first := func(cells []Cell) float64 {
		if cells == nil {
			return 0
		}
		return cells[0].Value.Float()
	}
	for _, c := range cases {
		if s := find(compared, c.key); !near(first(s.Total), c.total) || !near(first(s.PerCore), c.perCore) {
			t.Errorf("%s has the total %v and %v per core", c.key, first(s.Total), first(s.PerCore))
		}
	}
	if cell := find(compared, "StarDGEMM_Gflops").Total[1]; cell.known() {
		t.Errorf("a run of unknown ranks has the total %v", cell.Value)
	}
}

func TestRadarIsPerProcessAndInvertsLatency(t *testing.T) {
	hpcc := func(ranks int, hpl, dgemm, latency float64) *shared.Result {
		return run(ranks, score("HPL_Tflops", shared.Higher, hpl), score("SingleDGEMM_Gflops", shared.Higher, dgemm),
			score("RandomlyOrderedRingLatency_usec", shared.Lower, latency))
	}
	radar := of(0, hpcc(64, 16, 5, 8), hpcc(2, 1, 4, 2)).Radar
	for i, want := range [][]float64{{0.5, 1}, {1, 0.8}, {0.25, 1}} {
		if !slices.Equal(radar[i].Shares, want) {
			t.Errorf("%s has %v, not %v", radar[i].Label, radar[i].Shares, want)
		}
	}
}

// exchange has rows of transport, processes, bytes and time.
func exchange(transport string, rows ...[]any) *shared.Result {
	table := shared.Table{
		Key: "times", Group: "IMB Exchange", Charts: []shared.Chart{{Kind: shared.Lines, X: "bytes", Y: []string{"t"}}},
		Columns: []shared.Column{{Key: "transport"}, {Key: "processes"}, {Key: "bytes"}, {Key: "t", Label: "Time", Better: shared.Lower}},
	}
	for _, row := range rows {
		table.Cases = append(table.Cases, shared.Case{Values: []shared.Value{
			shared.Text(row[0].(string)), shared.Int(row[1].(int)), shared.Int(row[2].(int)), shared.Real(row[3].(float64)),
		}})
	}
	r := run(4)
	r.Spec.Transport, r.Sections[0].Tables = transport, []shared.Table{table}
	return r
}

func TestCurvesMatchByProcessesTransportAndSize(t *testing.T) {
	base := exchange("shm", []any{"shm", 2, 8, 1.0}, []any{"shm", 4, 8, 2.0}, []any{"shm", 4, 64, 6.0})
	for part, other := range map[string]*shared.Result{
		"4 processes":      exchange("tcp", []any{"tcp", 4, 64, 3.0}, []any{"tcp", 4, 16, 1.0}, []any{"tcp", 8, 64, 9.0}),
		"shm, 4 processes": exchange("tcp,shm", []any{"tcp", 4, 64, 9.0}, []any{"shm", 4, 64, 3.0}),
		"A with 4 processes and B with 16 processes": exchange("shm", []any{"shm", 16, 64, 3.0}),
	} {
		c := of(0, base, other)
		sweeps := c.Groups[0].Sweeps
		points := sweeps[0].Points
		if len(sweeps) != 1 || sweeps[0].Part != part || points[0].Cells[1].Ratio != 0 || points[len(points)-1].Cells[1].Ratio != 2 {
			t.Errorf("%s: got %+v", part, *sweeps[0])
		}
		if !strings.Contains(c.Warnings[0], "Message sizes of IMB Exchange") {
			t.Errorf("%s: the warning is %q", part, c.Warnings[0])
		}
	}
}

func TestTheSlowestTimesAreComparedIfARunHasNoMean(t *testing.T) {
	ours, theirs := exchange("shm", []any{"shm", 2, 8, 1.0}), exchange("", []any{"", 2, 8, 6.0})
	both, one := &ours.Sections[0].Tables[0], &theirs.Sections[0].Tables[0]
	both.Columns[3].Key, both.Charts[0].Y[0], one.Columns[3].Key, one.Charts[0].Y[0] = meanTime, meanTime, slowestTime, slowestTime
	both.Columns, both.Cases[0].Values = append(both.Columns, one.Columns[3]), append(both.Cases[0].Values, shared.Real(2))
	if got := of(0, theirs, ours).Groups[0].Sweeps[0].Points[0].Cells[1]; got.Ratio != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestScoresMatchAcrossTransports(t *testing.T) {
	over := func(transport string, keys ...string) *shared.Result {
		r := run(2)
		r.Spec.Transport = transport
		for i, key := range keys {
			r.Sections[0].Figures = append(r.Sections[0].Figures, score(key, shared.Higher, float64(i+1)))
		}
		return r
	}
	if s := find(of(0, over("shm", "Bandwidth_shm_MBs"), over("tcp", "Bandwidth_tcp_MBs")), "Bandwidth_MBs"); s == nil {
		t.Error("the bandwidths over two transports are not compared")
	}
	c := of(0, over("tcp", "IMB_PingPong_Bandwidth"), over("shm,tcp", "IMB_PingPong_Bandwidth_shm", "IMB_PingPong_Bandwidth_tcp"))
	if s := find(c, "IMB_PingPong_Bandwidth_tcp"); s == nil || s.Measured[1].Ratio != 2 {
		t.Errorf("got %+v", s)
	}
}

func TestProfilesAreComparedByTheirTimes(t *testing.T) {
	ours, theirs := run(2), run(2, shared.Figure{Key: "IPM_comm", Unit: "%", Better: shared.Lower, Value: shared.Real(50)})
	ours.Spec.Profile, theirs.Spec.Suite = true, "ipm"
	ours.Profiles = []shared.Profile{{Regions: []shared.Region{{Wall: 8, Calls: []shared.Calls{{Total: 2}}}}}}
	theirs.Origin = &shared.Origin{Stated: []shared.Statement{{Label: "Command", Value: "./a.out"}}}
	if c := of(0, theirs, ours); find(c, "IPM_comm").Measured[1].Ratio != 2 || !strings.Contains(c.Warnings[0], "flopdeck run hpcc against ./a.out") {
		t.Errorf("got %+v", c)
	}
}

func TestWarnings(t *testing.T) {
	hpl := func(ranks, n int) *shared.Result {
		return run(ranks, score("HPL_Tflops", shared.Higher, 1), count("HPL_N", n), count("HPL_NB", n/10))
	}
	got := of(1, hpl(4, 2000), hpl(2, 1000), hpl(2, 1000), run(2, score("other", shared.Higher, 1))).Warnings
	want := []string{
		"A did other work than B: Ranks (4 against 2); HPL N (2000 against 1000).",
		"D has no figure in common with the baseline B, so it has no ratios.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAnyResultsGiveAComparisonThatIsJSON(t *testing.T) {
	numbers := rapid.SampledFrom([]float64{0, -1, 1, 2, 5e-324, math.MaxFloat64, math.Inf(1), math.NaN()})
	values := rapid.OneOf(rapid.Map(numbers, shared.Real), rapid.Just(shared.Value{}), rapid.Just(shared.Text("\x1b[2J")))
	counts := rapid.SampledFrom([]int{0, -1, 1, 3, math.MaxInt, math.MinInt})
	results := rapid.Custom(func(t *rapid.T) *shared.Result {
		r := exchange(rapid.SampledFrom([]string{"", ",", "a,\x1b"}).Draw(t, "transport"))
		r.Spec.Ranks, r.Spec.Threads, r.Runtime.Cores = counts.Draw(t, "ranks"), counts.Draw(t, "threads"), counts.Draw(t, "cores")
		r.Label.Title = "\x1b"
		s := &r.Sections[0]
		for _, key := range []string{"HPL_Tflops", "HPL_nprow", "HPL_N", "PTRANS_GBs", "StarFFT_Gflops", "RandomlyOrderedRingLatency_usec", "Bandwidth_MBs"} {
			s.Figures = append(s.Figures, shared.Figure{
				Key: key, Better: directions.Draw(t, "better"), Value: values.Draw(t, "value"),
				Repeats: &shared.Repeats{Best: values.Draw(t, "best"), Worst: values.Draw(t, "worst")},
			})
			s.Tables[0].Cases = append(s.Tables[0].Cases, shared.Case{Values: rapid.SliceOfN(values, 2, 5).Draw(t, "row")})
		}
		return r
	})
	rapid.Check(t, func(t *rapid.T) {
		text, err := json.Marshal(New(rapid.SliceOfN(results, 1, 3).Draw(t, "results"), 0))
		if err != nil || strings.Contains(string(text), `\u001b`) {
			t.Fatal(err, string(text))
		}
	})
}

func TestQueries(t *testing.T) {
	id := func(n int) string { return strings.Repeat(string(rune('a'+n)), 26) }
	parse := func(query string) (Query, error) {
		values, _ := url.ParseQuery(query)
		return ParseQuery(values)
	}
	q, err := parse("runs=" + id(0) + "," + id(0) + "&baseline=" + id(1) + "&view=core&add=" + url.QueryEscape(" http://host:1/runs/"+id(2)+"?region=x#top"))
	if want := "/compare?runs=" + id(0) + "," + id(1) + "," + id(2) + "&baseline=" + id(1) + "&view=core"; err != nil || q.Link() != want || q.BaselineIndex() != 1 {
		t.Errorf("got %s, %v", q.Link(), err)
	}
	tooMany := "runs="
	for n := range MaxRuns + 1 {
		tooMany += id(n) + ","
	}
	for query, want := range map[string]string{tooMany: "at most 8 runs", "runs=abc": `"abc" is neither`, "view=x": "the view must be"} {
		if _, err := parse(query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", query, err)
		}
	}
}

func TestATracedRunDidOtherWork(t *testing.T) {
	plain, traced := run(2, score("x", shared.Higher, 1)), run(2, score("x", shared.Higher, 1))
	traced.Spec.Trace = true
	if got, want := of(0, plain, traced).Warnings, "B did other work than A: Traced (true against false)."; !slices.Equal(got, []string{want}) {
		t.Errorf("the warnings are %q", got)
	}
}

func TestOnlyTheSameLinesOfAChartAreCompared(t *testing.T) {
	profile := func(times ...any) *shared.Result {
		table := shared.Table{
			Key: "events", Columns: []shared.Column{{Key: "call"}, {Key: "size"}, {Key: "time", Better: shared.Lower}},
			Charts: []shared.Chart{{Kind: shared.Lines, X: "size", Y: []string{"time"}, Split: []string{"call"}}},
		}
		for row := range slices.Chunk(times, 2) {
			table.Cases = append(table.Cases, shared.Case{Values: []shared.Value{shared.Text(row[0].(string)), shared.Real(0.5), shared.Real(row[1].(float64))}})
		}
		r := run(2)
		r.Sections[0].Tables = []shared.Table{table}
		return r
	}
	base := profile("MPI_Send", 1.0, "MPI_Recv", 8.0)
	var got []string
	for _, s := range of(0, base, profile("MPI_Recv", 2.0, "MPI_Send", 2.0)).Groups[0].Sweeps {
		got = append(got, s.Part+" at "+s.Points[0].At.String()+": "+s.Points[0].Cells[1].Factor())
	}
	if want := []string{"MPI_Send at 0.5: 0.50×", "MPI_Recv at 0.5: 4.00×"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if groups := of(0, base, profile("MPI_Bcast", 1.0)).Groups; len(groups) > 0 {
		t.Errorf("other calls are compared: %+v", groups[0].Sweeps[0])
	}
}

func FuzzParseQuery(f *testing.F) {
	a, b := strings.Repeat("a", 26), strings.Repeat("b", 26)
	f.Add("runs=" + a + "&baseline=" + b + "&view=core&add=https://example.org/runs/" + b + "%23top")
	f.Fuzz(func(t *testing.T, query string) {
		values, _ := url.ParseQuery(query)
		q, _ := ParseQuery(values) // what came before an error makes the page's links too
		link, err := url.Parse(q.Link())
		if err != nil {
			t.Fatal(err)
		}
		if again, err := ParseQuery(link.Query()); err != nil || again.Link() != q.Link() || len(q.Runs) > MaxRuns {
			t.Errorf("%s comes back as %s, %v", q.Link(), again.Link(), err)
		}
	})
}
