package e2e

import (
	"encoding/json"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

// pointsOf returns a column of a sweep's table of points, which has no rows before the sweep is planned.
func pointsOf(r *shared.Result, key string) (values []shared.Value) {
	if s := r.Section(shared.SweepSection); s != nil {
		for _, c := range s.Tables[0].Cases {
			values = append(values, s.Tables[0].Value(c, key))
		}
	}
	return values
}

func TestASweepIsMadeOfStoredRuns(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	sweep := u.result("sweep hpl --n 200 --weak --over ranks=1..4")
	warned := strings.Contains(strings.Join(sweep.Notes, " "), "4, ranks outnumber cores")
	if sweep.Status != shared.Finished || sweep.Verdict != shared.Passed || warned != (sweep.Runtime.Cores < 4) {
		t.Fatalf("the sweep is %s and %s, with the notes %q", sweep.Status, sweep.Verdict, sweep.Notes)
	}
	rates, scaling := pointsOf(&sweep, "HPL_Tflops"), sweep.Sections[0].Table("scaling")
	for i, want := range []struct{ ranks, n int }{{1, 200}, {2, 283}, {4, 400}} {
		run := u.result("show " + pointsOf(&sweep, "run")[i].String())
		if len(run.Ranks) != want.ranks || run.Value("HPL_N").Int() != want.n || rates[i].Float() != 1000*run.Value("HPL_Tflops").Float() {
			t.Errorf("point %d shows %v, but had %d ranks, N = %v and %v TFlop/s", i, rates[i], len(run.Ranks), run.Value("HPL_N"), run.Value("HPL_Tflops"))
		}
		if got := scaling.Value(scaling.Cases[i], "speedUp").Float(); !(math.Abs(got*rates[0].Float()/rates[i].Float()-1) < 1e-9) {
			t.Errorf("the rates %v give point %d a speed-up of %g", rates, i, got)
		}
	}
	for format, want := range map[string]string{"text": "Weak scaling: the problem grows in n", "csv": "Sweep,scaling,3,,,efficiency,", "markdown": "Gustafson", "html": "Gustafson fit, "} {
		if got := u.do("show --format", format, sweep.ID); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%.3000s", format, want, got)
		}
	}
	if !strings.Contains(u.do("list"), "hpl by ranks") || strings.Contains(u.do("list --figure HPL_Tflops"), sweep.ID) {
		t.Error("the sweep is not listed as one, or is on a leaderboard")
	}
	u.refuses("it is a sweep", "run", "--like", sweep.ID)

	other, file := newUser(t), filepath.Join(t.TempDir(), "sweep.json")
	if err := os.WriteFile(file, []byte(u.do("show --format json", sweep.ID)), 0o600); err != nil {
		t.Fatal(err)
	}
	copied := other.result("show " + strings.TrimSpace(other.do("import", file)))
	if *copied.Spec.Sweep != *sweep.Spec.Sweep || len(copied.Sections[0].Table("scaling").Charts[0].Guides) != 2 {
		t.Errorf("the imported sweep is %+v", copied)
	}
}

func TestASweepOverTransportsRunsOnNamedHosts(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	sweep := u.result("sweep bandwidth --hosts localhost:2 --start 1000 --end 1000 --roundtrips 3 --over transport=tcp,nats")
	for i, transport := range []string{"tcp", "nats"} {
		run := u.result("show " + pointsOf(&sweep, "run")[i].String())
		if shown := sweep.Sections[0].Tables[0].Cases[i].Values[1]; run.Route != "ssh" || run.Runtime.Transport != transport || shown != run.Headlines()[0].Value {
			t.Errorf("point %d shows %v, and ran by %s over %s with %v", i, shown, run.Route, run.Runtime.Transport, run.Headlines())
		}
	}
	u.refuses("at n=9999999", "sweep", "hpl", "--hosts", "localhost:2", "--over", "n=100,9999999")
	if listed := u.do("list"); strings.Count(listed, " hpl ") != 1 {
		t.Errorf("a point ran before the last was refused:\n%s", listed)
	}
}

func TestAFailedPointHasNoScoreAndFailsTheSweep(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	strict := input(t, map[int]string{6: "200", 11: "1", 12: "1", 13: "1e-12"})
	got := u.try("sweep", "hpl", "--np", "1", "--input", strict, "--over", "threads=1,2", "--format", "json")
	var sweep shared.Result
	if err := json.Unmarshal([]byte(got.stdout), &sweep); err != nil || got.status != 1 || !strings.Contains(got.stderr, "at threads=2: the check failed") {
		t.Fatalf("%+v", got)
	}
	if rates := pointsOf(&sweep, "HPL_Tflops"); sweep.Verdict != shared.Failed || !rates[0].IsZero() || !rates[1].IsZero() || !sweep.Value("Sweep_SerialFraction").IsZero() {
		t.Errorf("the sweep is %s, with the rates %v", sweep.Verdict, rates)
	}
}

func TestABadSweepIsRefusedAndStoresNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for line, cause := range map[string]string{
		"sweep --over ranks=1,2": "name the suite", "sweep hpl": "needs one --over", "sweep hpl --np 2 --over ranks=1,2": "as well",
		"sweep imb PingPong -over transport=tcp,pigeon": "pigeon", "sweep hpl --over ranks=1,2 --duration 1m": "--duration",
		"sweep hpl --over n=100,9999999": "at n=9999999", "sweep hpl --over n=100,200 --expect Nothing>1": "Nothing",
	} {
		u.refuses(cause, strings.Fields(line)...)
	}
	if listed := u.do("list --format json"); strings.Contains(listed, `"id"`) {
		t.Errorf("the store holds %s", listed)
	}
}

func TestASweepIsLiveAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	s, _ := serveWith(t)
	if status, answer := s.asOwner("POST /api/runs", `{"suite": "hpl", "sweep": {"over": "ranks", "values": "1..0"}}`); status != http.StatusBadRequest || !strings.Contains(answer, "range") {
		t.Errorf("a bad range gives %d %s", status, answer)
	}
	// The second point would take minutes.
	id := s.submit(`{"suite": "dgemm", "ranks": 1, "repeat": 10, "kernel": "portable", "sweep": {"over": "size", "values": "20,2500,2501"}}`)
	var sweep shared.Result
	s.follow(id, &sweep, func() bool { return strings.HasPrefix(sweep.Progress.Section, "n=2500 (2 of 3)") })
	if rates := pointsOf(&sweep, "StarDGEMM_Gflops"); sweep.Status != shared.Running || !rates[0].IsNumber() || !rates[1].IsZero() {
		t.Errorf("at its second point the sweep is %s, with %v", sweep.Status, rates)
	}
	s.asOwner("POST /api/runs/"+id+"/cancel", "")
	s.follow(id, &sweep, func() bool { return sweep.Status.Ended() })
	runs := pointsOf(&sweep, "run")
	if sweep.Status != shared.Cancelled || s.fetchRun(runs[0].String()).Status != shared.Finished || s.fetchRun(runs[1].String()).Status != shared.Cancelled || !runs[2].IsZero() {
		t.Errorf("the cancelled sweep is %s, with the runs %v", sweep.Status, runs)
	}
}
