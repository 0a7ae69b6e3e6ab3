package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	pages "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/flopdeck/flopdeck/shared"
)

// studentTab opens a room's link in another tab, and agrees under a name.
func (b *browser) studentTab(t *testing.T, link, name string) (tab *browser, closeTab func()) {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx)
	t.Cleanup(closeTab)
	tab = &browser{ctx: ctx}
	if err := chromedp.Listen(ctx, tab.record); err != nil {
		t.Fatal(err)
	}
	tab.do(t, chromedp.Navigate(link))
	tab.waitForText(t, "#consent", "keeps one core busy")
	tab.fill(t, "name", name)
	tab.mu.Lock()
	if i := slices.IndexFunc(tab.addresses, func(address string) bool {
		return strings.Contains(address, "wasm") || strings.Contains(address, "worker") || strings.Contains(address, "/api/")
	}); i >= 0 {
		t.Errorf("before the student agreed, the page asked for %s", tab.addresses[i])
	}
	tab.mu.Unlock()
	tab.click(t, "#agree")
	tab.waitForText(t, "#status", "You are ready")
	return tab, closeTab
}

// hasRings reports whether a canvas shows both crests and troughs.
func (b *browser) hasRings(selector string) bool {
	return b.eval(`(c => (shades => String(shades.some(s => s > 170) && shades.some(s => s > 0 && s < 85)))(
		c.getContext("2d").getImageData(0, 0, c.width, c.height).data.filter((_, i) => i %% 4 == 3)))(document.querySelector(%q))`, selector) == "true"
}

func TestBrowserRoom(t *testing.T) {
	t.Parallel()
	lecturer, s := openBrowser(t), startServer(t)
	toFront := func() { // a tab in the background draws nothing
		if _, err := chromedp.Call(lecturer.ctx, pages.BringToFront, cdp.Empty{}); err != nil {
			t.Error(err)
		}
	}
	lecturer.open(t, s.url+"/rooms#token="+s.token)
	lecturer.click(t, "#open-room")
	lecturer.waitForText(t, "#unreachable", "own machine only.*--listen")
	link, page := lecturer.text("#room-link"), lecturer.eval("location.href")

	ada, _ := lecturer.studentTab(t, link, "Ada")
	bold, _ := lecturer.studentTab(t, link, "<b>Bo</b>")
	cleo, closeCleo := lecturer.studentTab(t, link, "Cleo")
	toFront()
	// The page promises about 1 MB. NATS or Gonum in the program would show here.
	if status, packed := s.call("GET "+strings.TrimPrefix(link, s.url)+"/rank.wasm", "", "Accept-Encoding", "gzip"); status != 200 || len(packed) > 1_600_000 {
		t.Errorf("the students' program has status %d and %d bytes", status, len(packed))
	}

	t.Run("three tabs compute a verified product", func(t *testing.T) {
		lecturer.waitForText(t, "#start-room", "3 devices")
		lecturer.click(t, "#start-room")
		lecturer.waitForText(t, "#room-status", "Verified")
		lecturer.open(t, page)
		lecturer.waitForText(t, ".devices", `(?s)Ada\s+[\d.]+.GFlop/s\s+[\d.]+.ms.*<b>Bo</b>.*Cleo`)
		lecturer.waitUntil(t, "the picture", func() bool { return lecturer.hasRings(".picture") })
		for _, tab := range []*browser{ada, bold, cleo} {
			tab.waitForText(t, "#status", "product is verified")
			tab.waitForText(t, "#devices", `(?s)Ada.*<b>Bo</b>.*Cleo`)
			if tab.text("#rate") == "–" || !tab.hasRings("#block") {
				t.Errorf("a student lacks the rate or the block:\n%s", tab.text("body"))
			}
		}
		lecturer.waitUntil(t, "the result's link", func() bool { return lecturer.has("#room-result:not([hidden])") })
		run := s.fetchRun(lecturer.eval(`document.querySelector("#room-result").href.split("/").pop()`))
		if run.Verdict != shared.Passed || len(run.Ranks) != 3 || ada.received(run.ID) {
			t.Errorf("the stored run is %+v", run)
		}
		if text := s.do("show", run.ID); !strings.Contains(text, "Caveat (browsers)") {
			t.Errorf("its report is\n%s", text)
		}
	})

	t.Run("a tab closes midway", func(t *testing.T) {
		// Cleo's rank gets no frames after it has its rate, so the run cannot end before her tab does.
		cleo.eval(`const post = Worker.prototype.postMessage, send = WebSocket.prototype.send; let held = false;
			WebSocket.prototype.send = function (data) { held ||= typeof data == "string" && data.includes('"solo"'); send.call(this, data) };
			Worker.prototype.postMessage = function (...args) { held || post.apply(this, args) }; ""`)
		lecturer.click(t, "#start-room")
		lecturer.waitForText(t, "#room-status", "SUMMA: 0 of")
		closeCleo()
		toFront()
		lecturer.waitForText(t, "#room-status", `Cleo \(rank 2\) (closed the tab|lost the connection)`)
		ada.waitForText(t, "#status", "ended early: Cleo")
		lecturer.waitForText(t, "#start-room", "again with 2 devices")
		lecturer.click(t, "#start-room")
		lecturer.waitForText(t, "#room-status", "Verified")
		bold.waitForText(t, "#place", "Rank 1 of 2")
	})

	t.Run("students leave and are removed", func(t *testing.T) {
		lecturer.click(t, `#roster [aria-label="Remove Ada"]`)
		ada.waitForText(t, "#problem", "removed you")
		bold.click(t, "#leave")
		lecturer.waitForText(t, "#roster", "0 students")
		lecturer.click(t, "#close-room")
		lecturer.waitForText(t, "#rooms", "Open a room")
		ada.do(t, chromedp.Navigate(link))
		ada.waitForText(t, "main", "not open")
	})
	for _, tab := range []*browser{lecturer, ada, bold, cleo} {
		tab.expectNoStrays(t, s)
	}
}
