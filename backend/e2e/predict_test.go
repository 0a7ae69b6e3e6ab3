package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/flopdeck/flopdeck/shared"
)

func TestAnEmulatedRunIsMarkedAndNeverRanked(t *testing.T) {
	t.Parallel()
	const link = "latency=100us,bandwidth=1Gbit/s"
	u := newUser(t)
	for _, run := range []string{"hpl --n 200 --profile", "hpcc --n 100", "gemm --m 60 --n 60 --k 60", "imb -msglog 3:4 -iter 3 PingPong", "bandwidth --roundtrips 1"} {
		r := u.result("run " + run + " --np 2 --link " + link)
		for _, f := range r.Headlines() {
			if !slices.ContainsFunc(f.Caveats, func(c shared.Caveat) bool { return c.Label == shared.Emulated }) {
				t.Errorf("%s: %s has the caveats %v", run, f.Key, f.Caveats)
			}
		}
		formats := []string{"text"}
		if r.Spec.Profile {
			formats = append(formats, "json", "html", "ipm-xml")
		}
		for _, format := range formats {
			file := filepath.Join(t.TempDir(), format)
			if err := os.WriteFile(file, []byte(u.do("show --format", format, r.ID)), 0o600); err != nil {
				t.Fatal(err)
			}
			u.do("import", file)
		}
	}
	for _, line := range strings.Split(strings.TrimSpace(u.do("list")), "\n")[1:] {
		if !strings.Contains(line, "(emulated)") {
			t.Errorf("the list has the line %s", line)
		}
	}
	if got := u.try("list", "--figure", "HPL_Tflops"); !strings.Contains(got.stderr, "no run has a score") || strings.Contains(got.stderr, "there are scores") {
		t.Errorf("emulated runs are ranked:\n%s%s", got.stdout, got.stderr)
	}
	if got := u.try("run", "--link", "latency=50"); got.status != 2 || !strings.Contains(got.stderr, "with its unit") {
		t.Errorf("a latency without a unit gives %d: %s", got.status, got.stderr)
	}
}

func TestWhatIfWorksByKeyboardFromASharedLink(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	r := s.result("run predict --np 2 --n 256 --bytes 4096 --link latency=200us,bandwidth=100MB/s")
	b := openBrowser(t)
	b.open(t, s.url+"/runs/"+r.ID+"?whatif=10_1_1_32_1_1")
	b.waitForText(t, "#whatif", `(?s)prediction.*10× faster.*32 nodes`)
	const row = "#whatif tbody tr"
	before, measured := b.text(row+" .predicted"), b.text(row+" .strong")
	b.eval(`(document.querySelector("#whatif [name=nodes]").focus(), "")`)
	b.do(t, chromedp.KeyEvent(kb.ArrowRight))
	b.waitForText(t, "#imagined", "^64 nodes")
	b.waitUntil(t, "the address", func() bool { return b.eval("location.search") == "?whatif=10_1_1_64_1_1" })
	if after := b.text(row + " .predicted"); after == before || b.text(row+" .strong") != measured || !strings.Contains(measured, shared.Round(r.Value("Predict_SUMMA_Measured").Float())) {
		t.Errorf("the prediction went from %s to %s, and the measurement from %s to %s", before, after, measured, b.text(row+" .strong"))
	}
	b.click(t, "#whatif .actions button")
	b.waitForText(t, "#imagined", "^2 nodes")
	if got := b.eval(`document.querySelector("#whatif [name=nodes]").value`); got != "1" {
		t.Errorf("after a reset the slider stands at stop %s", got)
	}
}
