package e2e

import (
	"cmp"
	"encoding/csv"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

func TestEveryScoreIsRepeated(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"hpcc --n 200 --nb 16", "gemm --m 60 --n 50 --k 40 --nb 16", "imb -msglog 3 -iter 20 PingPong Barrier", "bandwidth --roundtrips 3"} {
		r := newUser(t).result("run " + line + " --np 2 --repeat 3")
		for _, s := range r.Sections {
			for _, f := range s.Figures {
				if f.Better != "" {
					checkRepeats(t, f)
				}
			}
			for _, table := range s.Tables {
				for _, column := range table.Columns {
					if slices.ContainsFunc(table.Cases, func(c shared.Case) bool { return (c.Repeats[column.Key] != nil) != column.IsScore() }) {
						t.Errorf("%s, table %s: %s has repeats but is no score, or the reverse", s.Name, table.Key, column.Key)
					}
				}
			}
		}
	}
}

func checkRepeats(t *testing.T, f shared.Figure) {
	t.Helper()
	if f.Repeats == nil || len(f.Repeats.Values) != 3 {
		t.Errorf("%s has the repeats %+v", f.Key, f.Repeats)
		return
	}
	sorted := slices.SortedFunc(slices.Values(f.Repeats.Values), func(a, b shared.Value) int { return cmp.Compare(a.Float(), b.Float()) })
	noisy := (sorted[2].Float()-sorted[0].Float())/sorted[1].Float() > 0.1
	if f.Value != sorted[1] || f.Verdict == shared.Failed || slices.Contains(f.Caveats, shared.Noisy) != noisy {
		t.Errorf("%s is %v, %s, with the caveats %v, from %v", f.Key, f.Value, f.Verdict, f.Caveats, f.Repeats.Values)
	}
}

func TestRepeatedTimesAndRatesAgree(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	hpcc, gemm := u.result("run hpcc --np 2 --n 200 --nb 16 --repeat 4"), u.result("run gemm --np 2 --m 60 --n 50 --k 40 --nb 16 --repeat 4")
	elements := hpcc.Value("STREAM_VectorSize").Float()
	for _, c := range []struct {
		result     *shared.Result
		rate, time string
		work       float64
	}{
		{&hpcc, "HPL_Tflops", "HPL_time", (2.0/3*200*200*200 + 1.5*200*200) / 1e12},
		{&hpcc, "SingleSTREAM_Copy", "SingleSTREAM_CopyMinTime", 16 * elements / 1e9},
		{&hpcc, "StarSTREAM_Add", "StarSTREAM_AddMinTime", 24 * elements / 1e9},
		{&gemm, "Gemm_Gflops", "Gemm_time", 2 * 60 * 50 * 40 / 1e9},
		{&gemm, "Gemm_SequentialGflops", "Gemm_SequentialTime", 2 * 60 * 50 * 40 / 1e9},
	} {
		if work := c.result.Value(c.rate).Float() * c.result.Value(c.time).Float(); !(math.Abs(work/c.work-1) < 1e-9) {
			t.Errorf("%s times %s is %g, want %g", c.rate, c.time, work, c.work)
		}
	}
}

func TestSTREAMCarriesItsBestWithinOneRepeat(t *testing.T) {
	t.Parallel()
	r := newUser(t).result("run stream --np 1 --n 20000 --repeat 20")
	star, single := r.Figure("StarSTREAM_Triad").Repeats.Values, r.Figure("SingleSTREAM_Triad").Repeats.Values
	for i := range star {
		if single[i].Float() < star[i].Float() {
			t.Errorf("repeat %d has %v for Single, which is below Star's %v", i, single[i], star[i])
		}
	}
	// A best time that was kept from one repeat to the next could never fall.
	if slices.IsSortedFunc(star, func(a, b shared.Value) int { return cmp.Compare(a.Float(), b.Float()) }) {
		t.Errorf("the rates never fall: %v", star)
	}
}

func TestRepeatsLeaveTheLayoutsAlone(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	// What scripts pick out: Summary keys, HPL's rows, and IMB's rows of numbers.
	picked := regexp.MustCompile(`(?m)^\w+=|WR\d|HPL_Tflops|^ +\d+ +\d+ `)
	for _, line := range []string{"run hpcc --np 2 --n 200 --nb 16", "run imb --np 2 -msglog 3 -iter 20 PingPong"} {
		once := u.do(line)
		layout, table, _ := strings.Cut(u.do(line+" --repeat 2"), "\n# Scores over 2 repeats.")
		if got, want := picked.FindAllString(layout, -1), picked.FindAllString(once, -1); !slices.Equal(got, want) || strings.Contains(once, "Scores over") {
			t.Errorf("%s: scripts find %q with repeats, and %q without", line, got, want)
		}
		if picked.MatchString(table) || !regexp.MustCompile(`(?m)^# (HPL|PingPong latency) +[\d.]+ +[\d.]+ +\S+ +[\d.]+%( +noisy)?$`).MatchString(table) {
			t.Errorf("%s: the table of repeats is\n%s", line, table)
		}
	}
}

func TestRepeatsInCSV(t *testing.T) {
	t.Parallel()
	rows, err := csv.NewReader(strings.NewReader(newUser(t).do("run hpl --np 2 --n 200 --repeat 3 --format csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	values := map[string][]string{}
	for _, row := range rows {
		values[row[6]] = append(values[row[6]], row[7])
	}
	repeats, median := values["HPL_Tflops:repeat"], values["HPL_Tflops:median"]
	if len(repeats) != 3 || !slices.Equal(values["HPL_Tflops"], median) || !slices.Contains(repeats, median[0]) {
		t.Errorf("the score is %v and its median %v, from %v", values["HPL_Tflops"], median, repeats)
	}
	if !slices.Equal(values["gflops:median"], values["gflops"]) || len(values["gflops:best"]) != 1 || len(values["gflops:spread"]) != 1 {
		t.Errorf("the one case has the rate %v, the median %v and the best %v", values["gflops"], values["gflops:median"], values["gflops:best"])
	}
}

func TestTheLongestSweepCanBeRepeated(t *testing.T) {
	r := newUser(t).result("run bandwidth --np 2 --start 1 --end 20000 --step 1 --roundtrips 1 --repeat 2")
	if cases := r.Section("Bandwidth").Table("pairs").Cases; len(cases) != 20000 || cases[19999].Repeats["avg"] == nil {
		t.Errorf("the sweep has %d rows, or no repeats in its last", len(cases))
	}
}

func TestRepeatsOnThePage(t *testing.T) {
	t.Parallel()
	b, s := openBrowser(t), startServer(t)
	r := s.result("run imb --np 2 --repeat 3 -msglog 3 -iter 20 PingPong")
	b.open(t, s.url+"/runs/"+r.ID)
	latency := r.Figure("IMB_PingPong_Latency").Repeats
	b.waitForText(t, ".headlines .repeats", `Median of 3 repeats\s+Best `+shared.Round(latency.Best.Float())+` µs\s+Spread `+latency.Percent())
	b.waitForText(t, ".cases .median", `best [\d.]+\s+(spread|! noisy) [\d.]+%`)
	b.waitForText(t, ".groups", "Worst to best repeat")
	if noisy := strings.Contains(b.text(".headlines .score"), "! noisy"); noisy != latency.Noisy {
		t.Errorf("a spread of %s is shown as %q", latency.Percent(), b.text(".headlines .score"))
	}
}
