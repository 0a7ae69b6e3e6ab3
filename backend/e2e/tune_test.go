package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

// hplRow matches a result of HPL, up to its time.
var hplRow = regexp.MustCompile(`(?m)^W[RC]\w+ +\d+ +\d+ +\d+ +\d+ `)

func TestATunedRunShowsAndWritesItsChoice(t *testing.T) {
	t.Parallel()
	u, path := newUser(t), filepath.Join(t.TempDir(), "HPL.dat")
	report := u.do("run hpl --np 3 --n 500 --tune --tune-time 1m --write-input", path)
	id := runID(t, u)
	var r shared.Result
	if err := json.Unmarshal([]byte(u.do("show --format json", id)), &r); err != nil {
		t.Fatal(err)
	}
	nb, p, q, bcast := r.Value("Tuning_NB"), r.Value("Tuning_nprow"), r.Value("Tuning_npcol"), r.Value("Tuning_bcast")
	for _, pattern := range []string{
		fmt.Sprintf(`NB     : +%s \nPMAP.*\nP      : +%s \nQ      : +%s \n`, nb, p, q),
		`BCAST  : +\w+ \n`,
		fmt.Sprintf(`\nWR1%sC2R4 +500 +%s +%s +%s `, bcast, nb, p, q),
		`1 tests completed and passed`,
		fmt.Sprintf(`Chosen after %s trials in .* of 60: NB %s, grid %sx%s, BCAST %s`, r.Value("Tuning_trials"), nb, p, q, bcast),
	} {
		if !regexp.MustCompile(pattern).MatchString(report) {
			t.Errorf("the report lacks %s:\n%s", pattern, report)
		}
	}
	if trials := r.Section("Tuning"); len(trials.Table("trials").Cases) < 2 || trials.Verdict != "" || len(r.Headlines()) != 1 {
		t.Errorf("the trials are %+v, and the headlines %+v", trials, r.Headlines())
	}

	written, err := os.ReadFile(path)
	if shown := u.do("show --format hpl.dat", id); err != nil || shown != string(written) {
		t.Errorf("the file (error %v) is\n%s\nbut show prints\n%s", err, written, shown)
	}
	if got, want := hplRow.FindAllString(u.do("run hpl --np 3 --input", path), -1), hplRow.FindAllString(report, -1); len(got) != 1 || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("the file runs %q, and the tuned run was %q", got, want)
	}
}

func TestTuningTakesNAndTheVariantsOfAFileAndRunsOnce(t *testing.T) {
	t.Parallel()
	// The file's grid needs six ranks.
	r := newUser(t).result("run hpl --np 2 --tune --repeat 2 --input " + input(t, map[int]string{5: "2", 6: "90 300", 9: "1", 15: "0", 25: "2"}))
	got := fmt.Sprint(r.Value("HPL_N"), r.Value("HPL_order"), r.Value("HPL_cpfact"), r.Value("HPL_depth"), r.Value("HPLMaxProcs"), r.Value("Tuning_budget"))
	if want := "300 C L 2 2 10"; got != want || r.Verdict != shared.Passed || len(r.Notes) == 0 {
		t.Errorf("%s with %s, want %s; the notes are %q", r.Verdict, got, want, r.Notes)
	}
	if rows := len(r.Section("Tuning").Table("trials").Cases); rows != r.Value("Tuning_trials").Int() {
		t.Errorf("%s trials have %d rows", r.Value("Tuning_trials"), rows)
	}
}

func TestTheOriginalRunsTheBestCaseOfASweep(t *testing.T) {
	t.Parallel()
	mpirun, hpcc := needs(t, "mpirun.openmpi"), needs(t, "hpcc")
	u, dir := newUser(t), t.TempDir()
	sweep := input(t, map[int]string{5: "2", 6: "3 333", 9: "1", 11: "1", 12: "2", 14: "2", 15: "0 1", 17: "12", 19: "3", 21: "2", 23: "5", 25: "2"})
	report := u.do("run hpl --np 2 --input", sweep, "--write-input", filepath.Join(dir, "hpccinf.txt"))

	original := exec.Command(mpirun, "--oversubscribe", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo", "-np", "2", hpcc)
	original.Dir, original.Env = dir, append(os.Environ(), "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", "OPENBLAS_NUM_THREADS=1")
	if output, err := original.CombinedOutput(); err != nil || strings.Contains(string(output), "HPL") {
		t.Fatalf("%v\n%s", err, output)
	}
	theirs, err := os.ReadFile(filepath.Join(dir, "hpccoutf.txt"))
	if err != nil {
		t.Fatal(err)
	}
	rows := hplRow.FindAllString(string(theirs), -1)
	if _, values := summary(string(theirs)); len(rows) != 1 || values["Success"] != "1" || values["HPL_N"] != "333" ||
		!strings.Contains(strings.Join(strings.Fields(report), " "), strings.Join(strings.Fields(rows[0]), " ")) {
		t.Errorf("the original ran %q with Success=%s, from\n%s", rows, values["Success"], report)
	}
}

func TestBadTuningIsNamedBeforeTheRun(t *testing.T) {
	t.Parallel()
	u, existing := newUser(t), input(t, nil)
	before, _ := os.ReadFile(existing)
	unchecked := input(t, map[int]string{11: "1", 12: "1", 13: "0"})
	for line, cause := range map[string]string{
		"run hpl --tune-time 5s":                                "needs --tune",
		"run hpl --tune --tune-time soon":                       `not "soon"`,
		"run hpl --tune --tune-time 0":                          "from 1s to 24h",
		"run hpl --tune --np 2 --grid 2x2":                      "needs 4 ranks",
		"run hpl --tune --n 9000000":                            "would fit",
		"run hpl --tune --nb 8 --input " + existing:             "cannot go with it",
		"run hpcc --tune":                                       "unknown flag",
		"run hpl --write-input " + existing:                     "exists already",
		"run hpl --write-input " + u.temp + "/missing/HPL.dat":  "no such file",
		"run hpl --write-input=":                                "needs the name",
		"run stream --format hpl.dat":                           "needs a run with HPL",
		"run hpl --format hpl.dat --input " + unchecked:         "turns the check off",
		"run hpl --n 0 --write-input " + u.temp + "/unborn.dat": "--n must be",
	} {
		if got := u.try(strings.Fields(line)...); got.status != 2 || !strings.Contains(got.stderr, cause) {
			t.Errorf("%s exits with %d and says %q, want 2 and %q", line, got.status, got.stderr, cause)
		}
	}
	after, _ := os.ReadFile(existing)
	if _, err := os.Stat(u.temp + "/unborn.dat"); err == nil || string(after) != string(before) {
		t.Error("a refused run touched a file")
	}
}

func TestAFailedRunGivesNoHPLDat(t *testing.T) {
	t.Parallel()
	u, path := newUser(t), filepath.Join(t.TempDir(), "HPL.dat")
	got := u.try("run", "hpl", "--np", "1", "--write-input", path, "--input", input(t, map[int]string{6: "50", 11: "1", 12: "1", 13: "1e-9"}))
	if _, err := os.Stat(path); err == nil || got.status != 1 || !strings.Contains(got.stderr, "was not written") {
		t.Errorf("exit status %d, with the file's error %v:\n%s", got.status, err, got.stderr)
	}
	if shown := u.try("show", runID(t, u), "--format", "hpl.dat"); shown.status != 2 || shown.stdout != "" {
		t.Errorf("show gives %+v", shown)
	}
}
