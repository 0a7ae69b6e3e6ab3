package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/flopdeck/flopdeck/shared"
)

// auditor is a browser that holds its pages to axe-core's rules.
type auditor struct {
	*browser
	axe string
}

func newAuditor(t *testing.T) auditor {
	path := os.Getenv("AXE_JS")
	if path == "" && os.Getenv("CI") == "" {
		t.Skip("this test needs AXE_JS, the path of axe-core's axe.min.js")
	}
	axe, err := os.ReadFile(path)
	if err != nil {
		t.Fatal("AXE_JS must be the path of axe-core's axe.min.js:", err)
	}
	return auditor{openBrowser(t), string(axe)}
}

// findFaults ends by setting window.faults. Its first words say that the rules were checked at all.
const findFaults = `window.faults = ""
	axe.run({preload: false, resultTypes: ["violations"], %s}).then(({passes, violations}) => {
		const lines = violations.filter(v => ["serious", "critical"].includes(v.impact)).map(v => v.id + ": " + v.nodes[0].html.slice(0, 200))
		const {scrollWidth, clientWidth} = document.documentElement
		if (scrollWidth > clientWidth) lines.push("it is " + scrollWidth + " pixels wide")
		window.faults = [passes.length ? "checked" : "nothing was checked", ...lines].join("\n")
	}, error => window.faults = String(error)); ""`

// audit waits for a text, and then expects no faults.
func (a auditor) audit(t *testing.T, pattern string) {
	t.Helper()
	a.waitForText(t, "main", pattern)
	if faults := a.faults(t); faults != "" {
		t.Errorf("at %s:%s", a.eval("location.href"), faults)
	}
}

// faults returns those of the page on a dark phone and on a light laptop.
func (a auditor) faults(t *testing.T) (all string) {
	t.Helper()
	a.waitUntil(t, "the whole page", func() bool { return a.eval("document.readyState") == "complete" })
	if a.eval("typeof axe") == "undefined" {
		a.eval("%s", a.axe)
	}
	for _, view := range []struct {
		scheme  string
		width   int64
		options string
	}{{"dark", 390, ""}, {"light", 1440, `runOnly: ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]`}} { // no other rule looks at style
		a.do(t, chromedp.EmulateViewport(view.width, 900))
		scheme := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: view.scheme}}}
		if _, err := chromedp.Call(a.ctx, emulation.SetEmulatedMedia, scheme); err != nil {
			t.Fatal(err)
		}
		a.eval(findFaults, view.options)
		a.waitUntil(t, "axe", func() bool { return a.eval("window.faults") != "" })
		if faults := a.eval("window.faults"); faults != "checked" {
			all += fmt.Sprintf("\n%s and %d pixels wide: %s", view.scheme, view.width, faults)
		}
	}
	return all
}

func TestEveryPageIsAccessibleAndFitsAPhone(t *testing.T) {
	t.Parallel()
	a, s := newAuditor(t), startServer(t, "--lessons", "testdata/lessons")
	a.open(t, s.url)
	a.audit(t, "Open the owner's link")
	a.eval(`document.body.insertAdjacentHTML("beforeend", "<p id=planted>Faint</p>"), planted.style.cssText = "color: #fff; width: 500px"; ""`)
	if faults := a.faults(t); !regexp.MustCompile(`(?s)dark.*it is 500 pixels wide.*light.*color-contrast`).MatchString(faults) {
		t.Errorf("a line that is too faint and too wide gives %q", faults)
	}
	a.eval(`String(planted.remove())`)
	a.follow(t, s.link)
	a.audit(t, "No runs yet")

	quiet := s.unwatched()
	traced := quiet.result("run hpl --np 2 --n 200 --profile --trace").ID
	sweep := quiet.result("sweep dgemm --over n=20,40").ID
	failed := strings.TrimSpace(s.do("import", saved(t, "HPL.out", failedHPL)))
	_, boardToken := s.issue("board", "wall")
	answered, room := shared.LessonLink("waiting", s.startLesson("waiting"), "A"), s.openRoom()
	for _, page := range [][2]string{
		{"/runs/" + traced, "Showing"},
		{"/runs/" + traced + "/replay", "Step 0 of"},
		{"/runs/" + traced + "/present", "You lead"},
		{"/runs/" + sweep, "DGEMM by n"},
		{"/runs/" + failed, "A check failed"},
		{"/", "2 points"},
		{"/compare?runs=" + traced + "," + failed, "Parameters that differ"},
		{"/history", "History of"},
		{"/agents", "No machine has joined"},
		{"/lessons", "Make a guess"},
		{"/lessons/summa", "Which grid"},
		{answered, "Explanation"},
		{"/rooms", "Room of"},
		{"/rooms/" + room, "Join the room"},
		{"/board#token=" + boardToken, "Those that are pushed"},
	} {
		a.follow(t, page[0])
		a.audit(t, page[1])
	}
	for address, text := range map[string]string{
		s.url + "/r/" + room: "Lend your device",
		s.url + "/nowhere":   "Nothing is here",
		"file://" + saved(t, "run.html", s.do("show --format html", sweep)): "Exported by flopdeck",
	} {
		a.do(t, chromedp.Navigate(address))
		a.audit(t, text)
	}
}

func TestARunsPageWorksByKeyboard(t *testing.T) {
	t.Parallel()
	b, s := openBrowser(t), startServer(t)
	b.open(t, s.url+"/runs/"+s.profiledRun())
	press := func(keys, focused string) {
		t.Helper()
		b.do(t, chromedp.KeyEvent(keys))
		b.waitUntil(t, "the focus on "+focused, func() bool { return b.has(focused + ":focus") })
	}
	press(kb.Tab, ".skip")
	press(kb.Enter, "main")
	press(kb.Tab+kb.Tab+kb.Enter, "#share[open] summary")
	press(kb.Escape, "#share:not([open]) summary")
	press(kb.Enter+kb.Tab, "#share:not([open]) + #downloads summary")
	press(kb.Enter+kb.Tab, "#downloads[open] a")
	press(kb.Escape, "#downloads:not([open]) summary")

	b.eval(`String(document.querySelector("#balance .plot").focus())`)
	press(kb.ArrowRight+kb.ArrowRight, "#balance .plot")
	b.waitForText(t, "#balance .readout", `^Rank: 1\nMPI_\w+: [\d.e-]+ s`)
	b.eval(`String(document.querySelector("#traffic .plot").focus())`)
	press(kb.ArrowRight+kb.ArrowRight, "#traffic .plot")
	b.waitForText(t, "#traffic .readout", `^Rank 0 sent to rank 1: [1-9]\d* B`)
	b.expectNoStrays(t, s)
}

func TestALinkShowsItsFiguresBeforeTheWasm(t *testing.T) {
	t.Parallel()
	b, s := openBrowser(t), startServer(t)
	if status, packed := s.call("GET /web/app.wasm", "", "Accept-Encoding", "gzip"); status != 200 || len(packed) >= 4_000_000 {
		t.Errorf("the dashboard has status %d and %d bytes, want under 4 MB", status, len(packed))
	}
	blocked := network.SetBlockedURLsParams{URLPatterns: []*network.BlockPattern{{URLPattern: s.url + "/web/app.wasm", Block: true}}}
	if _, err := chromedp.Call(b.ctx, network.SetBlockedURLs, blocked); err != nil {
		t.Fatal(err)
	}
	r := s.unwatched().result("run hpl --np 2 --n 200")
	number, unit := r.Figure("HPL_Tflops").Score()
	b.do(t, chromedp.Navigate(s.url+"/runs/"+r.ID))
	b.waitForText(t, "#app-wasm-loader", "Failed to fetch")
	b.waitForText(t, ".headlines", `(?s)HPL\s+`+number+`\s+`+unit+`.*Passed`)
	if b.has(".masthead nav:not([hidden])") {
		t.Error("a visitor is shown the owner's pages")
	}
	b.eval(`String(localStorage.setItem("flopdeck.token", %q))`, s.token)
	b.do(t, chromedp.Navigate(s.url+"/nowhere"))
	b.waitUntil(t, "the owner's navigation", func() bool { return b.has(".masthead nav:not([hidden]) a") })
}
