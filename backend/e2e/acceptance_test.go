package e2e

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

func TestEveryKeyOfTheSummaryCanBeExpected(t *testing.T) {
	t.Parallel()
	u, args := newUser(t), strings.Fields("run hpcc --np 1 --n 100")
	keys, values := summary(u.do(strings.Join(args, " ")))
	for _, key := range keys {
		args = append(args, "--expect", key+"="+values[key])
	}
	got := u.try(append(args, "--format", "json")...)
	var r shared.Result
	if err := json.Unmarshal([]byte(got.stdout), &r); err != nil || len(r.Judgement.Findings) < 140 {
		t.Fatalf("%v:\n%s", err, got.stderr)
	}
	for _, f := range r.Judgement.Shortfalls() {
		if strings.Contains(f.Key, "MACH") || strings.HasPrefix(f.Key, "Version") || f.Key == "Success" || f.Key == "HPL_ctop" || f.Key == "HPL_order" {
			t.Errorf("the same in every run, but %s", f)
		}
	}
}

func TestARunIsJudgedByExpectationsAndABaseline(t *testing.T) {
	t.Parallel()
	u, words := newUser(t), strings.Fields
	junit := filepath.Join(t.TempDir(), "junit.xml")
	for line, want := range map[string]string{
		"--expect StarDGEM>1": "nearest is StarDGEMM_Gflops", "--expect HPL_Tflops>1": "has no figure", "--expect EP-DGEMM": "one comparison",
		"--baseline none": "no saved baseline", "--tolerance 5%": "needs --baseline", "--duration 0s": "above 0", "--duration 9999h": "at most 90 days",
		"--junit " + junit + "/below": "--junit",
	} {
		u.expectStatus(2, words("run dgemm --junit "+junit+" "+line), want)
	}
	if _, err := os.Stat(junit); err == nil || strings.Count(u.do("list"), "\n") != 1 {
		t.Error("a refused run left something")
	}

	good := u.result("run dgemm --np 1 --n 50 --expect ep-dgemm>0 --expect Success=1")
	if good.Acceptance() != shared.Met {
		t.Errorf("the judgement is %+v", good.Judgement)
	}
	u.do("baseline save " + good.ID + " good")
	mustMention(t, u.do("baseline list"), "good  "+good.ID)
	u.expectStatus(2, words("delete "+good.ID), "baseline delete 'good'")
	u.expectStatus(2, words("run stream --baseline good"))
	u.expectStatus(1, words("run --baseline good --np 2 --expect Success=0"), "--n=50", "Ranks 2 here, 1 there", "baseline good")

	good.Figure("StarDGEMM_Gflops").Value, good.Figure("SingleDGEMM_Gflops").Value = shared.Real(1e6), shared.Real(1e-9)
	file := filepath.Join(t.TempDir(), "fast.json")
	if export, _ := json.Marshal(good); os.WriteFile(file, export, 0o600) != nil {
		t.Fatal("cannot write the baseline")
	}
	got := u.expectStatus(1, words("run --baseline "+file+" --tolerance 20% --junit "+junit), "fell short in StarDGEMM_Gflops", ">= 800000 GFlop/s")
	id := words(strings.Split(u.do("list"), "\n")[1])[0]
	written, _ := os.ReadFile(junit)
	mustMention(t, got.stdout, "Success=1")
	mustMention(t, string(written), `tests="5" failures="1" errors="0"`)
	mustMention(t, u.do("list"), "acceptance", " short ", " met ")
	mustMention(t, u.do("show --format markdown "+id), "passed, but fell short", "### Acceptance")
	page := u.do("show --format html --anonymous " + id)
	mustMention(t, page, "Fell short", "20% worse")
	if err := os.WriteFile(file, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	mustMention(t, u.do("show --format junit "+words(u.do("import " + file))[0]), `failures="1"`)
}

func TestTheAPIStartsABurnIn(t *testing.T) {
	t.Parallel()
	s, r := startServer(t), &shared.Result{}
	s.follow(s.submit(`{"suite": "dgemm", "ranks": 1, "duration": 0.5, "options": {"n": "50"}}`), r, func() bool { return r.Status.Ended() })
	if r.Status != shared.Finished || len(r.Rounds) == 0 {
		t.Errorf("it is %s after %d rounds", r.Status, len(r.Rounds))
	}
}

func TestABurnInJudgesEveryRound(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	r := u.result("run dgemm --np 2 --n 50 --duration 1s --expect Success=1")
	if all := r.AllRounds(); all.Wrong() || all.Last != max(1, r.ShownRound) || r.Ended.Sub(r.Started).Seconds() < 1 || r.Rounds[0].Scores["StarDGEMM_Gflops"].IsZero() {
		t.Errorf("%+v with round %d shown", all, r.ShownRound)
	}
	mustMention(t, u.do("show --format html "+r.ID), `id="rounds"`, "Scores over time")

	// No residual is below this threshold.
	cmd := u.command("run", "hpl", "--np", "1", "--duration", "1h", "--format", "junit", "--input", input(t, map[int]string{6: "50", 11: "1", 12: "1", 13: "1e-30"}))
	var report strings.Builder
	cmd.Stdout = &report
	stderr, err := cmd.StderrPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("cannot start flopdeck")
	}
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if strings.Contains(lines.Text(), "Round 3 ") {
			break
		}
	}
	_ = cmd.Process.Signal(os.Interrupt)
	rest, _ := io.ReadAll(stderr)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("after Ctrl-C it exited with %d", cmd.ProcessState.ExitCode())
	}
	mustMention(t, string(rest), "first in round 1: the check failed in HPL", "those of round 1.")
	mustMention(t, report.String(), `failures="2" errors="1"`, "round 3: the check failed")
	u.expectStatus(2, []string{"baseline", "save", strings.Fields(strings.Split(u.do("list"), "\n")[1])[0], "bad"}, "the run is cancelled")
}
