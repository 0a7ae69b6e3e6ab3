package e2e

import (
	"slices"
	"strings"
	"testing"
)

// press sends a key to whatever has the focus.
func (b *browser) press(key string) {
	b.eval(`String(document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: %q, bubbles: true, cancelable: true})))`, key)
}

func TestBrowserReplaysAndFollowsAPresenter(t *testing.T) {
	t.Parallel()
	lecturer, student, s := openBrowser(t), openBrowser(t), startServer(t)
	page := s.url + "/runs/" + s.unwatched().result("run gemm --np 4 --m 40 --n 24 --k 32 --nb 16 --trace").ID
	untraced := s.url + "/runs/" + s.unwatched().result("run dgemm --n 40").ID

	student.open(t, page)
	student.click(t, "#replay")
	student.waitForText(t, ".sentence", "dealt over a 2 × 2 grid")
	student.click(t, "[name=forward]")
	student.waitForText(t, ".caption", `(?s)Panel 1 of 2: the ranks of each grid row gather columns 0 to 15 of A.*4 messages, 5 KiB`)
	student.press("End")
	student.press("ArrowLeft")
	student.waitForText(t, ".sentence", "Panel 2 of 2: the ranks of each grid column gather rows 16 to 31 of B")
	student.eval(`(e => { e.value = 2; e.dispatchEvent(new Event("input")); return "" })(document.querySelector("[name=step]"))`)
	student.waitForText(t, ".count", "Step 2 of 6")
	student.fill(t, "speed", "4")
	student.eval(`String(document.activeElement.blur())`) // or the space would be the button's
	student.press(" ")
	student.waitForText(t, ".transport", `(?s)Play.*Step 6 of 6`)

	student.follow(t, page+"/present")
	student.waitForText(t, "#role", "Nobody is presenting")
	lecturer.open(t, page+"/present#token="+s.token)
	lecturer.waitForText(t, "#role", "You lead")
	lecturer.waitForText(t, ".follow-link", `(?s)own machine only.*--listen :8080`)
	student.waitForText(t, "#role", "Following")
	lecturer.press("End")
	lecturer.waitForText(t, ".count", "Step 0 of 6")
	lecturer.press(".")
	student.waitForText(t, ".count", "Step 1 of 6")

	student.click(t, "#follow")
	student.waitForText(t, "#role", "On your own")
	lecturer.press("Home")
	student.waitUntil(t, "the lecturer's move", func() bool { return student.receivedLast(`"id":"live"`) })
	student.press(".")
	student.waitForText(t, ".count", "Step 2 of 6")
	lecturer.waitForText(t, "#place", "^1 /")
	student.click(t, "#follow")
	student.waitForText(t, "#place", "^1 /")
	lecturer.press("?")
	lecturer.waitForText(t, ".cover", "next slide")

	student.follow(t, untraced+"/replay")
	student.waitForText(t, ".advice", "(?s)no trace.*--trace")
	student.follow(t, s.url+"/runs/"+s.unwatched().result("run dgemm --n 40 --trace").ID)
	student.waitForText(t, "#timeline", "Showing")
	if student.has("#replay") {
		t.Error("a trace without a scene is offered for replay")
	}
	if problems := slices.Concat(lecturer.exceptions, student.exceptions); len(problems) > 0 {
		t.Error(problems)
	}
}

func (b *browser) receivedLast(text string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.frames) > 0 && strings.Contains(b.frames[len(b.frames)-1], text)
}

func TestTheSlidesCodeHoldsTheServersURLAndNoToken(t *testing.T) {
	t.Parallel()
	s, run := serveWith(t, "--url", "https://bench.example.org")
	_, page := s.asOwner("GET /runs/"+run.ID+"/present?token="+s.token, "")
	if want := `aria-label="QR code of https://bench.example.org/runs/` + run.ID + `/present"`; !strings.Contains(page, want) || strings.Contains(page, s.token) {
		t.Errorf("the page lacks %s, or has the token:\n%s", want, page)
	}
	for request, body := range map[string]string{"PUT /api/runs/" + run.ID + "/slide": `{"id": "` + strings.Repeat("x", 65) + `"}`, "PUT /api/runs/none/slide": "{}"} {
		if status, answer := s.asOwner(request, body); status/100 != 4 {
			t.Errorf("%s: %d %s", request, status, answer)
		}
	}
}
