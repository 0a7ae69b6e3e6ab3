package accept

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

func declared(t testing.TB, suite, transport string) *shared.Result {
	r := &shared.Result{Spec: shared.Spec{Suite: suite, Ranks: 2, Transport: transport}}
	var err error
	if r.Plan, err = ranks.Declare(r.Spec); err != nil {
		t.Fatal(err)
	}
	return r
}

// measured returns a run that passed, with one value for every score.
func measured(t testing.TB, suite, transport string, score float64) *shared.Result {
	r := declared(t, suite, transport)
	r.Status, r.Verdict = shared.Finished, shared.Passed
	for i := range r.Sections {
		s := &r.Sections[i]
		s.Finished, s.Verdict = time.Now(), shared.Passed
		for j := range s.Figures {
			if f := &s.Figures[j]; f.Better != "" {
				f.Value = shared.Real(score)
			}
		}
	}
	return r
}

func judge(text string, r *shared.Result) (shared.Finding, error) {
	e, err := Parse(text)
	if err != nil {
		return shared.Finding{}, err
	}
	open, err := Criteria{Expectations: []Expectation{e}}.Bind(r.Spec, r.Plan)
	if err != nil {
		return shared.Finding{}, err
	}
	return Judge(*open, r).Findings[0], nil
}

func TestExpectationsAreMetOrNot(t *testing.T) {
	r := measured(t, "all", "shm", 2)
	r.Figure("HPL_order").Value, r.Figure("PTRANS_GBs").Value = shared.Text("R"), shared.Real(1.23456789)
	for want, texts := range map[shared.Acceptance][]string{
		shared.Met: {
			"HPL_Tflops>=2", " hpl <= 2e0 ", "HPL>1999 GFlop/s", "HPL<2001gflops", "hpl_tflops==2", "ep-stream   triad > 1999 MB/s", "Success=1",
			"RandomRing Latency<2001ns", "HPL_order=r", "PTRANS_GBs=1.23457", "Pair Bandwidth>1", "Bandwidth_MBs>1", "G-RandomAccess>1999 MUP/s",
		},
		shared.Short: {"HPL_Tflops>2", "HPL<2", "HPL>=2001 GFlop/s", "Success=0", "HPL_order=C", "PTRANS_GBs=1.2346", "EP-STREAM Triad>=2 GiB/s", "HPL_time>=0"},
	} {
		for _, text := range texts {
			if f, err := judge(text, r); err != nil || f.Acceptance != want {
				t.Errorf("%s: %s is %q, want %s (%v)", text, f, f.Acceptance, want, err)
			}
		}
	}
}

func TestWhatIsNoScoreMeetsNothing(t *testing.T) {
	for name, spoil := range map[string]func(*shared.Result){
		"absent": func(r *shared.Result) { r.Figure("HPL_Tflops").Value = shared.Value{} },
		"NaN":    func(r *shared.Result) { r.Figure("HPL_Tflops").Value = shared.Real(math.NaN()) },
		"Inf":    func(r *shared.Result) { r.Figure("HPL_Tflops").Value = shared.Real(math.Inf(1)) },
		"failed": func(r *shared.Result) { r.Section("HPL").Verdict = shared.Failed },
	} {
		r := measured(t, "hpl", "shm", 2)
		spoil(r)
		for _, text := range []string{"HPL>=0", "HPL<=9", "HPL=2"} {
			if f, err := judge(text, r); err != nil || f.Acceptance != shared.Short {
				t.Errorf("%s, %s: %q (%v)", name, text, f.Acceptance, err)
			}
		}
	}
	if f, _ := judge("Success=1", declared(t, "hpl", "shm")); f.Acceptance != "" {
		t.Errorf("before the run, Success is %s", f.Acceptance)
	}
}

func TestBadExpectationsNameTheirFault(t *testing.T) {
	hpl, both := declared(t, "hpl", "shm"), declared(t, "bandwidth", "shm,tcp")
	for text, want := range map[string]string{
		"HPL": "one comparison", "1<HPL<2": "one comparison", "HPL=>1": "operators", "HPL!=1": "operators", ">1": "a key and a value",
		"HPL>": "a key and a value", "HPL>NaN": "number in TFlop/s", "HPL=fast": "number in TFlop/s", "HPL>1,5": "does not convert", "HPL>1e999": "too large",
		"HPL>1 GB/s": "does not convert", "HPL_order>1": "only =", "HPL_Tflop>1": "nearest is HPL_Tflops in TFlop/s", "PTRANS_GBs>1": "has no figure",
		strings.Repeat("x", 1000): "at most",
	} {
		if _, err := judge(text, hpl); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: %v, want %q", text, err, want)
		}
	}
	for text, want := range map[string]string{"Pair Bandwidth>1": "Bandwidth_shm_MBs, Bandwidth_tcp_MBs", "Bandwidth_tcp_MBs>1 Gb/s": "does not convert"} {
		if _, err := judge(text, both); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", text, err, want)
		}
	}
}

func TestEachScoreIsJudgedInItsOwnDirection(t *testing.T) {
	criteria := Criteria{Baseline: &Baseline{Result: measured(t, "all", "tcp", 100), Tolerance: 0.1}}
	for score, shortIf := range map[float64]shared.Direction{89: shared.Higher, 91: "", 109: "", 111: shared.Lower} {
		planned, r := declared(t, "all", "shm"), measured(t, "all", "shm", score)
		open, err := criteria.Bind(planned.Spec, planned.Plan)
		if err != nil {
			t.Fatal(err)
		}
		judged := map[string]bool{}
		for _, f := range Judge(*open, r).Findings {
			if judged[f.Key] = true; (f.Acceptance == shared.Short) != (r.Figure(f.Key).Better == shortIf) {
				t.Errorf("%s is %s", f, f.Acceptance)
			}
		}
		for key, want := range map[string]bool{
			"HPL_Tflops": true, "Bandwidth_shm_MBs": true, "IMB_PingPong_Latency": true,
			"IMB_PingPong_HalfSize": false, "MaxPingPongLatency_usec": false, "HPL_N": false,
		} {
			if judged[key] != want || r.Figure(key) == nil {
				t.Errorf("%s: judged %v", key, judged[key])
			}
		}
		if got := strings.Join(criteria.Differences(r), "; "); got != "Transport shm here, tcp there" {
			t.Errorf("the differences are %q", got)
		}
	}
	wider := measured(t, "dgemm", "shm", 1)
	wider.Nodes = make([]shared.Node, 3)
	base := measured(t, "dgemm", "shm", 1)
	base.Nodes = make([]shared.Node, 2)
	if got := strings.Join((Criteria{Baseline: &Baseline{Result: base}}).Differences(wider), "; "); got != "Hosts 3 here, 2 there" {
		t.Errorf("the differences are %q", got)
	}
	other := declared(t, "stream", "shm")
	if _, err := (Criteria{Baseline: &Baseline{Result: measured(t, "dgemm", "shm", 1)}}).Bind(other.Spec, other.Plan); err == nil {
		t.Error("a baseline with nothing in common is taken")
	}
}

func TestTolerances(t *testing.T) {
	for text, want := range map[string]float64{"10%": 0.1, " 25 ": 0.25, "0.5 %": 0.005, "0": 0, "0.1": -1, "100%": -1, "-1%": -1, "NaN": -1, "": -1} {
		if got, err := ParseTolerance(text); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func FuzzExpectation(f *testing.F) {
	r := measured(f, "hpl", "shm", 2)
	for _, seed := range []string{"HPL >= 1.5e3 GFlop/s", "HPL_order==R", "Success<", "HPL_time<3ms"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, err := judge(text, r)
		if err != nil {
			return
		}
		if again, err := judge(first.Key+first.Operator+first.Bound.String(), r); len(text) < 100 && (err != nil || again.Acceptance != first.Acceptance) {
			t.Errorf("%q gives %s, and that gives %s (%v)", text, first, again, err)
		}
	})
}
