package sweep

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// settled plans a command such as "hpl ranks=1,2 weak n=100" for a machine with four cores.
func settled(command string) (*Sweep, error) {
	words := strings.Fields(command)
	over, values, _ := strings.Cut(words[1], "=")
	spec := shared.Spec{Suite: words[0], Options: map[string]string{}, Sweep: &shared.Sweep{Over: over, Values: values, Weak: slices.Contains(words, "weak")}}
	for _, word := range words[2:] {
		if name, value, is := strings.Cut(word, "="); name == "figure" {
			spec.Sweep.Figure = value
		} else if is {
			spec.Options[name] = value
		}
	}
	s, err := New(spec)
	if err != nil {
		return nil, err
	}
	return s, s.Settle(func(spec shared.Spec) (ranks.Job, error) {
		if spec.Ranks == 0 {
			spec.Ranks = 4
		}
		return ranks.Arrange(spec, make([]shared.Node, 1), []ranks.Share{{Capacity: ranks.Capacity{Cores: 4, Threads: 4, Memory: 8 << 30, Cache: 32 << 20}, Ranks: spec.Ranks}})
	}, 1)
}

func mustSettle(t *testing.T, command string) *Sweep {
	t.Helper()
	s, err := settled(command)
	if err != nil {
		t.Fatalf("%s: %v", command, err)
	}
	return s
}

func optionOf(s *Sweep, name string) string {
	var values []string
	for _, p := range s.Points {
		values = append(values, p.Spec.Options[name])
	}
	return strings.Join(values, " ")
}

func TestValuesAreListsAndDoublingRanges(t *testing.T) {
	for list, want := range map[string]string{
		"1..16": "1 2 4 8 16", "3..20": "3 6 12 20", "8, 1..2 ,2^2,": "1 2 4 8", "tcp,shm": "tcp shm", "a=1,b=2;none": "a=1,b=2 none", "2^10..2^11": "1024 2048",
	} {
		if got, err := parseValues(list); strings.Join(got, " ") != want {
			t.Errorf("%q gives %v and %v, want %s", list, got, err, want)
		}
	}
}

func FuzzValues(f *testing.F) {
	for _, seed := range []string{"1..16", "0..4", "1..2^40", "a;b,c", "2^99,3", "..", "1,1", "9999999999999999999999..1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, list string) {
		values, err := parseValues(list)
		distinct := slices.Compact(slices.Sorted(slices.Values(values)))
		if err == nil && (len(values) < 2 || len(values) > shared.MostPoints || len(distinct) != len(values) || distinct[0] == "") {
			t.Errorf("%q gives %q", list, values)
		}
	})
}

func TestSizesFollowTheKindOfScaling(t *testing.T) {
	for command, want := range map[string]string{
		"hpl ranks=1,4,9 n=1000": "1000 1000 1000", "hpl ranks=1,4,9 weak n=1000": "1000 2000 3000", "hpl ranks=2,8 weak n=2^10": "1024 2048",
		"hpl threads=1,4 weak n=1000": "1000 2000", "gemm ranks=1,4 weak m=10 n=30 k=5": "30 60", "gemm ranks=1,4 weak k=5": "1000 2000",
		"stream ranks=1,2,4 n=1000": "1000 500 250", "stream ranks=1,2,4 weak n=1000": "1000 1000 1000",
		"stream threads=1,2 n=1000": "1000 1000", "stream threads=1,2 weak n=1000": "1000 2000",
		"dgemm ranks=1,8 n=100": "100 50", "fft ranks=1,2,3,4 n=4096": "4096 2048 2048 1024", "gemm size=10,20": "10 20", "fft size=2^4..2^6": "16 32 64",
	} {
		if got := optionOf(mustSettle(t, command), "n"); got != want {
			t.Errorf("%s has the sizes %s, want %s", command, got, want)
		}
	}
}

func TestAPresetGivesAllPointsOneProblem(t *testing.T) {
	for command, option := range map[string]string{
		"hpl ranks=1,2,4": "n", "hpcc ranks=1,4": "n", "ptrans ranks=1,4": "n", "gemm ranks=1,4": "m", "all ranks=1,4": "hpcc-n",
		"dgemm threads=1,4": "n", "hpl block=16,256": "n", "hpl grid=1x1,1x4": "nb", "gemm algorithm=dot,cannon": "k", "fft transport=tcp,nats": "n",
		"stream ranks=1,4 weak": "n", "randomaccess ranks=1,4 weak": "n", "roofline ranks=1,4": "hpl-n",
	} {
		if sizes := strings.Split(optionOf(mustSettle(t, command), option), " "); sizes[0] == "" || len(slices.Compact(slices.Clone(sizes))) != 1 {
			t.Errorf("%s has --%s %q", command, option, sizes)
		}
	}
	weak, largest := mustSettle(t, "hpl ranks=1,4 weak").Points, mustSettle(t, "hpl ranks=4,8").Points[0].Spec.Options["n"]
	if first, last := weak[0].Spec.Options["n"], weak[1].Spec.Options["n"]; last != largest || 2*count(first) != count(last) {
		t.Errorf("a weak sweep has N = %s and %s, where the preset gives four ranks %s", first, last, largest)
	}
}

func TestEverySuiteCanBeSwept(t *testing.T) {
	for _, suite := range ranks.Catalog(ranks.Capacity{}).Suites {
		if _, err := json.Marshal(mustSettle(t, suite.Name+" ranks=2,4").Report()); err != nil {
			t.Errorf("%s: %v", suite.Name, err)
		}
	}
}

func TestWhatCannotRunIsRefusedByName(t *testing.T) {
	for command, cause := range map[string]string{
		"hpl rank=1,2": "the nearest is ranks", "hpl ranks=4": "from 2 to 32", "hpl n=1..2^35": "from 2 to 32", "hpl ranks=2,2^1": "twice",
		"hpl ranks=0,1": "at ranks=0", "hpl ranks=1,two": "at ranks=two", "hpl ranks=8..2": "range", "hpl ranks=1,99999": "at ranks=99999",
		"hpl n=100,9999999": "at n=9999999", "fft n=64,100": "power of two", "hpl transport=tcp,pigeon": "pigeon", "gemm algorithm=dot,fast": "fast",
		"hpl nb=8,16 weak": "--weak", "imb ranks=2,4 weak": "--weak", "hpl n=8,16 n=4": "as well", "hpl ranks=2,4 grid=1x2": "grid",
		"hpl ranks=1,2 figure=HPL_Tflop": "the nearest is HPL_Tflops", "hpl ranks=1,64 weak n=20000": "at ranks=64", "exec ranks=1,2": "not a program",
		"gemm link=none,latency=soon": "at link=latency=soon",
	} {
		if _, err := settled(command); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %v, want %q", command, err, cause)
		}
	}
}

func finished(key string, value float64, verdict shared.Verdict) *shared.Result {
	return &shared.Result{ID: "id", Spec: shared.Spec{Transport: shared.TCP}, Status: shared.Finished, Verdict: verdict, Plan: shared.Plan{
		Groups:   []shared.Group{{Title: "G"}},
		Sections: []shared.Section{{Figures: []shared.Figure{{Key: key, Group: "G", Value: shared.Real(value), Better: shared.Higher, Verdict: verdict}}}},
	}}
}

func columnOf(t *shared.Table, key string) string {
	var texts []string
	for _, c := range t.Cases {
		texts = append(texts, t.Value(c, key).Digits(3))
	}
	return strings.Join(texts, "|")
}

func TestFailedAndCrowdedPointsStayOutOfTheFit(t *testing.T) {
	s := mustSettle(t, "stream ranks=1,2,3,4,8,16,32 weak n=1000")
	for i, perRank := range []float64{999, 10, 9, 8.5, 2, 999} {
		s.Points[i].Result = finished("StarSTREAM_Triad", perRank, shared.Passed)
	}
	s.Points[0].Result = finished("StarSTREAM_Triad", 999, shared.Failed)
	s.Points[5].Result.Status, s.Points[5].Result.Error = shared.Aborted, "rank 3 died"
	s.Points[6].Refusal = errors.New("no memory")
	plan := s.Report()
	points, scaling := plan.Sections[0].Table("points"), plan.Sections[0].Table("scaling")
	for _, c := range []struct{ got, want string }{
		{columnOf(points, "StarSTREAM_Triad"), "|10|9|8.5|2||"}, {columnOf(scaling, "speedUp"), "|1|1.35|1.7|0.8||"},
		{columnOf(scaling, "efficiency"), "|100|90|85|20||"}, {columnOf(scaling, "fitted"), "|yes|yes|yes|no||"},
		{plan.Value("Sweep_SerialFraction").Digits(4), "46.15"}, {plan.Value("Sweep_Scaling").String(), "weak"}, {string(s.Verdict()), "failed"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
	notes := strings.Join(plan.Notes, "\n")
	for _, want := range []string{"at ranks=8,16,32, ranks outnumber cores", "ranks=1 has no score", "rank 3 died", "no memory"} {
		if !strings.Contains(notes, want) {
			t.Errorf("the notes lack %q:\n%s", want, notes)
		}
	}
	if guides := scaling.Charts[0].Guides; len(guides) != 2 || guides[0].Dashed || !guides[1].Dashed || guides[1].Label != "Gustafson fit, 46.2% serial" {
		t.Errorf("the speed-up has the guides %+v", guides)
	}
}
