package e2e

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/compare"
)

// savedAs writes a result as an export, and returns the file's name.
func savedAs(t *testing.T, r shared.Result) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.json")
	content, err := json.Marshal(r)
	if err == nil {
		err = os.WriteFile(path, content, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCompareCommand(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a, b := u.result("run dgemm --np 1 --n 100"), u.result("run dgemm --np 2 --n 120")
	b.Label.Title = "=<b>|x"
	b.ID = strings.TrimSpace(u.do("import", savedAs(t, b)))

	text := u.try("compare", a.ID, b.ID, "--baseline", b.ID)
	mustMention(t, text.stdout, "B (baseline)", "A did other work than B: Ranks (1 against 2); DGEMM N (100 against 120).", "Per core")
	mustMention(t, text.stderr, "/compare?runs="+a.ID+","+b.ID+"&baseline="+b.ID)
	mustMention(t, u.do("compare --format markdown", a.ID, b.ID), `=\<b\>\|x`, "| EP-DGEMM |")

	var c compare.Comparison
	if err := json.Unmarshal([]byte(u.do("compare --format json", a.ID, b.ID)), &c); err != nil {
		t.Fatal(err)
	}
	want := b.Value("StarDGEMM_Gflops").Float() / a.Value("StarDGEMM_Gflops").Float()
	if s := c.Groups[0].Scores[0]; s.Measured[1].Ratio != want || s.Total[1].Ratio != 2*want {
		t.Errorf("got %+v for the ratio %v", s, want)
	}
	rows, err := csv.NewReader(strings.NewReader(u.do("compare --format csv", a.ID, b.ID))).ReadAll()
	if err != nil || !slices.Contains(rows[2], shared.Real(want).String()) {
		t.Errorf("got %q, %v", rows, err)
	}

	for args, want := range map[string]string{
		a.ID + " " + a.ID: "two different runs", a.ID + " " + strings.Repeat("a", 26): "there is no run",
		a.ID + " x": `"x" is neither`, a.ID + " " + b.ID + " --format pdf": "one of text, json, csv, markdown",
	} {
		if got := u.try(strings.Fields("compare " + args)...); got.status != 2 || !strings.Contains(got.stderr, want) {
			t.Errorf("compare %s: got %+v", args, got)
		}
	}
}

func TestRunLike(t *testing.T) {
	t.Parallel()
	s, u := startServer(t), newUser(t)
	model := s.result("run hpl --np 2 --n 300 --nb 20 --grid 2x1")

	text := s.do("run --like " + model.ID)
	if report, comparison, _ := strings.Cut(text, "\nComparison\n"); !strings.Contains(report, "PASSED") || strings.Contains(comparison, "other work") {
		t.Errorf("got:\n%s", text)
	}
	mustMention(t, text, "B against A")

	fetched := u.try("run", "--like", s.url+"/runs/"+model.ID, "--format", "json", "--n", "200", "--anonymous")
	var r shared.Result
	if err := json.Unmarshal([]byte(fetched.stdout), &r); err != nil {
		t.Fatal(err, fetched)
	}
	if r.Value("HPL_N").Int() != 200 || r.Value("HPL_NB").Int() != 20 || r.Value("HPL_nprow").Int() != 2 || r.System.Host == model.System.Host {
		t.Errorf("got %s on %s", r.Spec.Command(), r.System.Host)
	}
	mustMention(t, fetched.stderr, "HPL N (200 against 300)", "/compare?runs=", ","+r.ID)

	stored := u.do("list")
	huge, unknown := model, model
	huge.Spec.Options, unknown.Spec.Options = map[string]string{"n": "9000000"}, map[string]string{"data": "x"}
	for name, want := range map[string]string{
		savedAs(t, huge): "would fit", savedAs(t, unknown): `no option "data"`, "missing.txt": "no such file",
		s.url + "/runs/" + strings.Repeat("a", 26): "no such run", s.url + "/": "ends in /runs/ID",
	} {
		if got := u.try("run", "--like", name); got.status != 2 || !strings.Contains(got.stderr, want) {
			t.Errorf("--like %s: got %+v", name, got)
		}
	}
	if after := u.do("list"); after != stored || strings.Count(stored, "hpl") != 2 {
		t.Errorf("the store had\n%s\nand has\n%s", stored, after)
	}
}

func TestRunLikeAnotherToolsReport(t *testing.T) {
	t.Parallel()
	u, path := newUser(t), filepath.Join(t.TempDir(), "osu.txt")
	const table = "# OSU MPI Latency Test v5.9\n# Size Latency (us)\n0 1.50\n24 1.75\n100 2.25\n"
	if err := os.WriteFile(path, []byte(table), 0o666); err != nil {
		t.Fatal(err)
	}
	text := u.do("run --like", path)
	mustMention(t, text, "set beside IMB's PingPong", "IMB PingPong: Latency, 2 processes")
	if !regexp.MustCompile(`\n +100 +2.250 µs +[\d.]+ µs +[\d.e-]+× `).MatchString(text) || strings.Contains(text, "Message sizes") {
		t.Errorf("the sizes were not repeated:\n%s", text)
	}
	if err := os.WriteFile(path, []byte(table+table), 0o666); err != nil {
		t.Fatal(err)
	}
	if got := u.try("run", "--like", path); got.status != 2 || !strings.Contains(got.stderr, "it holds 2 runs") {
		t.Errorf("got %+v", got)
	}
}

func TestComparePageAnswersWithoutToken(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	a, b := s.result("run dgemm --np 1 --n 50").ID, s.result("run stream --np 1 --n 1000").ID
	for query, want := range map[string]struct {
		status int
		text   string
	}{
		"":                      {http.StatusOK, "Add a run"},
		a + "," + b:             {http.StatusOK, "no figure in common"},
		a + "&add=<b>":          {http.StatusBadRequest, "&lt;b&gt;"},
		strings.Repeat("a", 26): {http.StatusNotFound, "may have been deleted"},
	} {
		response, err := http.Get(s.url + "/compare?runs=" + query)
		if err != nil {
			t.Fatal(err)
		}
		body, err := io.ReadAll(response.Body)
		if response.Body.Close(); err != nil || response.StatusCode != want.status {
			t.Errorf("%s: got %s, %v", query, response.Status, err)
		}
		mustMention(t, string(body), want.text)
	}
}

func TestBrowserComparesTwoRuns(t *testing.T) {
	t.Parallel()
	b, s := openBrowser(t), startServer(t)
	const suites = "run all --hpcc-n 256 --gemm-m 60 --gemm-n 60 --gemm-k 60 --imb-msglog 3 --bandwidth-roundtrips 1 --np 2"
	first := s.result(suites)
	second := s.result("run --like " + first.ID + " --gemm-k 30")

	// The way in is through the live dashboard, and the form leads to the pre-rendered page.
	b.open(t, s.url+"/runs/"+first.ID)
	b.click(t, `a[href^="/compare"]`)
	b.fill(t, "add", s.url+"/runs/"+second.ID)
	b.click(t, "#add button")
	b.waitForText(t, "#warnings", `B did other work than A: Gemm k \(30 against 60\)\.`)
	b.waitForText(t, "#scores", `HPL[^×]*[▲▼=] [\d.]+× \((better|worse|same)\)`)
	b.waitForText(t, "#hardware", "Hardware") // the page has arrived in full
	if lines := b.eval(`String(document.querySelectorAll("#radar .radar > svg .line").length)`); lines != "2" || !b.has(".plot .line.hue-1") {
		t.Errorf("the radar has %s outlines, or the second run has no curve", lines)
	}

	b.click(t, ".rebase")
	b.waitForText(t, "#warnings", "A did other work than B")
	b.click(t, `#scores a[href$="view=core"]`)
	b.waitForText(t, "#scores", "per core · higher is better")
	link := s.url + "/compare?runs=" + first.ID + "," + second.ID + "&baseline=" + second.ID + "&view=core"
	if got := b.eval("location.href"); got != link || b.has("script[src='/app.js']") {
		t.Errorf("the page at %s needs a script, or is not at %s", got, link)
	}
	b.waitForText(t, "#hardware", "Hardware")
	b.do(t, chromedp.EmulateViewport(390, 800))
	if b.eval("String(document.documentElement.scrollWidth <= innerWidth)") != "true" {
		t.Error("the page is wider than a phone")
	}
}
