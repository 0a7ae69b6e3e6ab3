package e2e

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

var transports = []string{"shm", "tcp", "nats"}

// input writes the test input with some lines, counted from 1, replaced.
func input(t *testing.T, changes map[int]string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/hpccinf.txt")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(content), "\n")
	for number, line := range changes {
		lines[number-1] = line
	}
	path := filepath.Join(t.TempDir(), "hpccinf.txt")
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// summary returns the keys of a report's Summary in order, and their values.
func summary(report string) (keys []string, values map[string]string) {
	values = map[string]string{}
	for _, pair := range regexp.MustCompile(`(?m)^(\w+)=(\S+)$`).FindAllStringSubmatch(report, -1) {
		keys, values[pair[1]] = append(keys, pair[1]), pair[2]
	}
	return keys, values
}

// This one runs alone: on busy cores the original's spinning ranks crawl.
func TestHPCCAgreesWithTheOriginal(t *testing.T) {
	mpirun, hpcc := needs(t, "mpirun.openmpi"), needs(t, "hpcc")
	same := regexp.MustCompile(`^(Success|sizeof_|CommWorldProcs|HPL_[ABX]norm|HPL_(N|NB|n...+|depth|c.+|order|eps|.MACH.*)$|HPLM|.*_N$|.weps|` +
		`STREAM_|PTRANS_(n|nb|np...)$|.*_(ExeUpdates|TimeBound|Procs)$|Mem|CPS_|FFTE)`)
	for ranks, changes := range map[int]map[int]string{
		1: {6: "333", 11: "1", 12: "1"},
		3: {6: "257", 8: "300", 9: "1", 11: "2", 12: "1", 23: "4", 25: "0"},
		6: nil,
	} {
		path := input(t, changes)
		original := exec.Command(mpirun, "--oversubscribe", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo", "-np", strconv.Itoa(ranks), hpcc)
		original.Dir, original.Env = filepath.Dir(path), append(os.Environ(), "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", "OPENBLAS_NUM_THREADS=1")
		if output, err := original.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		report, err := os.ReadFile(filepath.Join(original.Dir, "hpccoutf.txt"))
		if err != nil {
			t.Fatal(err)
		}
		wantKeys, want := summary(string(report))
		// The original makes fewer than the rule's four updates a word when its own speed meets the time bound.
		for _, test := range []string{"MPIRandomAccess", "MPIRandomAccess_LCG"} {
			words, _ := strconv.Atoi(want[test+"_N"])
			want[test+"_ExeUpdates"] = strconv.Itoa(4 * words)
		}
		for _, transport := range map[int][]string{1: {"shm"}, 3: {"nats"}, 6: transports}[ranks] {
			keys, got := summary(newUser(t).do(fmt.Sprintf("run hpcc --np %d --transport %s --input", ranks, transport), path))
			if !slices.Equal(keys, wantKeys) {
				t.Errorf("the Summary has the keys\n%v, want\n%v", keys, wantKeys)
			}
			for _, key := range wantKeys {
				if same.MatchString(key) && got[key] != want[key] {
					t.Errorf("%d ranks over %s: %s=%s, want %s", ranks, transport, key, got[key], want[key])
				}
			}
		}
	}
}

func TestAPlainRunGoesThroughEverySuite(t *testing.T) {
	report := newUser(t).do("run --np 3")
	if _, values := summary(report); values["Success"] != "1" {
		t.Errorf("Success=%s", values["Success"])
	}
	for _, line := range []string{
		"End of HPL section.", "Distributed Gemm: ", "# Benchmarking PingPong ", "# Benchmarking Exchange ", "# Benchmarking Allreduce ", "partner=   0",
	} {
		if !strings.Contains(report, line) {
			t.Errorf("the report lacks %q", line)
		}
	}
	if strings.Contains(report, "task    2 is on") {
		t.Error("the bandwidth test has an odd rank")
	}
}

func TestSixtyFourRanksWorkAndSaySo(t *testing.T) {
	const hpl, gemm, random, fft = "hpl --n 300 --nb 16", "gemm --m 200 --n 150 --k 64 --algorithm cannon", "randomaccess --n 1024", "fft --n 2^10"
	// Each transport carries one suite in which every rank talks to every other.
	for transport, suites := range map[string][]string{"shm": {hpl, random}, "tcp": {gemm, fft}, "nats": {hpl, random}} {
		for _, suite := range suites {
			r := newUser(t).result("run " + suite + " --np 64 --transport " + transport)
			crowded := slices.ContainsFunc(r.Headlines()[0].Caveats, func(c shared.Caveat) bool { return c.Label == "ranks outnumber cores" })
			if r.Verdict != shared.Passed || r.Runtime.Transport != transport || len(r.Ranks) != 64 || crowded != (r.Runtime.Cores < 64) {
				t.Errorf("%s over %s: verdict %q on %d ranks over %s, crowded %v", suite, transport, r.Verdict, len(r.Ranks), r.Runtime.Transport, crowded)
			}
		}
	}
}

func TestHPLHasTheLinesThatScriptsRead(t *testing.T) {
	t.Parallel()
	report := newUser(t).do("run hpl --np 2 --input", input(t, map[int]string{6: "200", 10: "2", 11: "1 2", 12: "2 1", 20: "2", 21: "0 2", 25: "0"}))
	rows := regexp.MustCompile(`(?m)^(WR01[LR]2R4) {9}200    37     (\d     \d) {15}\d\.\d\d {13}\d\.\d{4}e[-+]\d\d$`).FindAllStringSubmatch(report, -1)
	var got []string
	for _, row := range rows {
		got = append(got, row[1]+" "+strings.Join(strings.Fields(row[2]), "x"))
	}
	if want := []string{"WR01L2R4 1x2", "WR01R2R4 1x2", "WR01L2R4 2x1", "WR01R2R4 2x1"}; !slices.Equal(got, want) {
		t.Errorf("result rows %v, want %v, in\n%s", got, want, report)
	}
	for _, line := range []string{"RFACT  :    Left    Right \n", " ...... PASSED\n", "HPL_pdgesv() end time   ", "              4 tests completed and passed residual checks,\n"} {
		if !strings.Contains(report, line) {
			t.Errorf("the report lacks %q", line)
		}
	}
}

func TestThresholdDecidesTheVerdict(t *testing.T) {
	t.Parallel()
	for threshold, want := range map[string]struct {
		status int
		line   string
	}{"1e-9": {1, "...... FAILED\n||Ax-b||_oo  . . ."}, "-16.0": {0, "1 tests completed without checking,"}} {
		got := newUser(t).try("run", "hpcc", "--np", "1", "--input", input(t, map[int]string{6: "100", 11: "1", 12: "1", 13: threshold}))
		if _, values := summary(got.stdout); got.status != want.status || values["Success"] != "0" || !strings.Contains(got.stdout, want.line) {
			t.Errorf("threshold %s: status %d, Success=%s, in\n%s", threshold, got.status, values["Success"], got.stdout)
		}
	}
}

func TestGemmHasElementalsLines(t *testing.T) {
	t.Parallel()
	const x = `([-+.e\d]+)`
	panel := func(width int) string {
		return fmt.Sprintf(`\[MC,\* \] AllGather: %[1]s secs \(%[1]s MB/s\) for 301 x %[2]d local matrix
\[\* ,MR\] AllGather: %[1]s secs \(%[1]s MB/s\) for %[2]d x 101 local matrix
Local gemm: %[1]s secs \(%[1]s GFlop/s\) for 301 x 101 x %[2]d product`, x, width)
	}
	layout := fmt.Sprintf(`^grid is 1 x 2
Sequential: %[1]s secs \(%[1]s GFlop/s\)
Root waited for %[1]s seconds
Populate root node: %[1]s secs
Spread from root: %[1]s secs
%[2]s
%[3]s
Distributed Gemm: %[1]s secs
Gathered to root: %[1]s secs
Check of stationary-c: .* PASSED
`, x, panel(64), panel(36))
	report := newUser(t).do("run gemm --np 2 --m 301 --n 201 --k 100 --nb 64")
	found := regexp.MustCompile(layout).FindStringSubmatch(report)
	if found == nil {
		t.Fatalf("the report is not in the layout:\n%s", report)
	}
	for at, want := range map[int]float64{1: 2 * 301 * 201 * 100 / 1e9, 6: 8 * 301 * 64 / 1e6, 8: 8 * 64 * 101 / 1e6, 10: 2 * 301 * 101 * 64 / 1e9} {
		seconds, _ := strconv.ParseFloat(found[at], 64)
		if rate, _ := strconv.ParseFloat(found[at+1], 64); math.Abs(rate*seconds/want-1) > 1e-4 {
			t.Errorf("%v a second for %v s is not %v", rate, seconds, want)
		}
	}
}

func TestStoredRunsShowAsTheyWerePrinted(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	printed := u.do("run stream --np 2 --n 1000")
	if _, values := summary(printed); values["Success"] != "1" || values["STREAM_VectorSize"] != "1000" || values["DGEMM_N"] != "" {
		t.Errorf("the Summary of one test is %v", values)
	}
	u.do("run dgemm --np 1 --n 50")
	list := strings.Split(u.do("list"), "\n")
	if len(list) != 4 || !strings.Contains(list[1], "dgemm") || !strings.Contains(list[2], "stream") {
		t.Fatalf("the list is %q", list)
	}
	id := strings.Fields(list[2])[0]
	if shown := u.do("show " + id); shown != printed {
		t.Errorf("show gives\n%s\nbut run gave\n%s", shown, printed)
	}
	rows, err := csv.NewReader(strings.NewReader(u.do("show --format csv " + id))).ReadAll()
	r := u.result("show " + id)
	want := []string{id, "StarSTREAM", "", "", "", "", "StarSTREAM_Triad", r.Value("StarSTREAM_Triad").String(), "GB/s", "passed"}
	if !slices.ContainsFunc(rows, func(row []string) bool { return slices.Equal(row[:len(want)], want) }) {
		t.Errorf("the CSV (error %v) lacks the row %v", err, want)
	}
}

func TestBadUsageIsNamedAndStoresNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for line, cause := range map[string]string{
		"walk":                                    `unknown command "walk"`,
		"run linpack":                             `no suite "linpack"`,
		"run dgemm --size 3":                      "unknown flag: --size",
		"run bandwidth --rountrips 3":             "the nearest is --roundtrips",
		"run bandwdth":                            "the nearest is bandwidth",
		"run dgemm --n 1e4":                       "--n must be a whole number",
		"run dgemm --n 9000000":                   "would fit",
		"run fft --n 1000":                        "such as 512 or 1024",
		"run hpl --n 9000000":                     "would fit",
		"run gemm --m 9000000 --n 9000000":        "would fit",
		"run gemm --np 6 --r 4":                   "--r 2 does",
		"run bandwidth --np 3":                    "even number",
		"run hpl --transport shm,tcp":             "one transport",
		"run hpl --format ipm-xml":                "needs --profile",
		"run --np 0":                              "--np must be",
		"run --transport smoke":                   "--transport must be",
		"run --preset long":                       "--preset must be",
		"run --format pdf":                        "format must be",
		"run hpl --input missing.dat":             "missing.dat",
		"show abc":                                `no run "abc"`,
		"serve --listen 8080":                     "--listen must be",
		"run hpl --np 2 --input " + input(t, nil): "use --np 6, or a grid of 1 x 2",
		"run hpl --input " + input(t, map[int]string{8: "0"}): "line 8: NB must be at least 1",
	} {
		if got := u.try(strings.Fields(line)...); got.status != 2 || got.stdout != "" || !strings.Contains(got.stderr, cause) {
			t.Errorf("%s: status %d, output %q and %q; want 2 and %q", line, got.status, got.stdout, got.stderr, cause)
		}
	}
	if list := u.do("list --format json"); list != "[]\n" {
		t.Errorf("the store holds %s", list)
	}
}
