package e2e

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/flopdeck/flopdeck/shared"
)

// listed is a server with two uploads and three runs of the owner's, whose IDs it has by title.
type listed struct {
	*server
	ids        map[string]string
	boardToken string
}

const hostileTitle = "=1+1 <img src=x onerror=alert(1)> 100%s"

func startListed(t *testing.T) listed {
	s := listed{server: startServer(t), ids: map[string]string{}}
	s.add("/api/import", "old", "attic", 2004, 1, 0.002, 1000)
	s.add("/api/import", "mended", "attic", 2005, 1, 0.003, 1000)
	s.add("/api/import", hostileTitle, "attic", 2006, 2, 0.005, 2000)
	s.add("/api/uploads", "wide", "rack", 2025, 16, 0.064, 1000)
	s.add("/api/uploads", "narrow", "desk", 2024, 2, 0.016, 1000)
	var token shared.Token
	s.fetch("POST /api/tokens", `{"scope": "board"}`, s.token, &token)
	s.boardToken = token.Secret
	return s
}

func (s listed) add(path, title, host string, year, ranks int, tflops float64, n int) {
	date := time.Date(year, 6, 1, 12, 0, 0, 0, time.UTC)
	score := shared.Figure{
		Key: "HPL_Tflops", Label: "HPL", Group: "HPL", Unit: "TFlop/s", Value: shared.Real(tflops), Better: shared.Higher, Verdict: shared.Passed, Headline: true,
		Caveats: []shared.Caveat{shared.Noisy},
	}
	score.Repeats, _ = shared.NewRepeats([]shared.Value{shared.Real(0.9 * tflops), score.Value, shared.Real(1.1 * tflops)}, shared.Higher)
	export, _ := json.Marshal(shared.Result{
		Version: shared.FormatVersion, ID: strings.Repeat("a", 26), Status: shared.Finished, Verdict: shared.Passed, Created: date, Started: date,
		Spec: shared.Spec{Suite: "hpl", Ranks: ranks}, System: shared.System{Host: host}, Label: shared.Label{Title: title, Tags: []string{"in-" + host}},
		Plan: shared.Plan{Groups: []shared.Group{{Title: "HPL"}}, Sections: []shared.Section{{
			Name: "HPL", Finished: date, Figures: []shared.Figure{score, {Key: "HPL_N", Label: "HPL N", Group: "HPL", Value: shared.Int(n)}},
		}}},
	})
	var (
		answer any
		latest []shared.Summary
	)
	s.fetch("POST "+path, string(export), s.token, &answer)
	s.fetch("GET /api/runs?limit=1", "", s.token, &latest)
	s.ids[title] = latest[0].ID
}

func (s listed) fetch(request, body, token string, into any) {
	s.t.Helper()
	status, answer := s.call(request, body, "Authorization", "Bearer "+token)
	if err := json.Unmarshal([]byte(answer), into); err != nil || status >= http.StatusBadRequest {
		s.t.Fatalf("%s gives %d %s", request, status, answer)
	}
}

func TestTheListOverHTTPAndInATerminal(t *testing.T) {
	t.Parallel()
	s := startListed(t)
	for _, path := range []string{"/api/runs", "/api/list", "/api/board", "/api/list?figure=HPL", "/api/runs?origin=imported", "/api/list?q=old"} {
		if status, answer := s.call("GET "+path, "", "Authorization", "Bearer "+s.boardToken); status != http.StatusOK || strings.Contains(answer, "attic") {
			t.Errorf("%s gives a board %d %s", path, status, answer)
		}
		if status, _ := s.call("GET "+path, ""); status != http.StatusUnauthorized {
			t.Errorf("%s gives a stranger status %d", path, status)
		}
	}
	if status, _ := s.call("GET /api/history", "", "Authorization", "Bearer "+s.boardToken); status != http.StatusUnauthorized {
		t.Errorf("the history gives a board status %d", status)
	}
	for query, cause := range map[string]string{"limit=0": "limit", "offset=x": "offset", "sort=size": "added, date", "reverse=up": "reverse", "figure=FFT": "HPL_Tflops"} {
		if status, answer := s.asOwner("GET /api/runs?"+query, ""); status != http.StatusBadRequest || !strings.Contains(answer, cause) {
			t.Errorf("%s gives %d %s", query, status, answer)
		}
	}

	rows, err := csv.NewReader(strings.NewReader(s.do("list --format csv --figure hpl --per-core --host attic --limit 2"))).ReadAll()
	if err != nil || len(rows) != 3 || !strings.HasPrefix(strings.Join(rows[0], ","), "id,created,host,suite,ranks,transport,status,verdict,headline,") {
		t.Fatalf("the CSV is %q, with the error %v", rows, err)
	}
	for column, want := range map[string]string{"title": "'" + hostileTitle, "place": "2", "score": "0.0025", "headline": "HPL per core 2.500 GFlop/s", "caveats": "noisy"} {
		if got := rows[2][slices.Index(rows[0], column)]; got != want {
			t.Errorf("the second row's %s is %q, want %q", column, got, want)
		}
	}
	if text := s.do("list --search NARROW --tag in-desk --origin uploaded"); !regexp.MustCompile(`^id .*\n` + s.ids["narrow"] + ` .* uploaded +in-desk +narrow\n$`).MatchString(text) {
		t.Errorf("the search gives\n%s", text)
	}
	if got := s.try("list", "--verdict", "good"); got.status != 2 || !strings.Contains(got.stderr, "passed, failed") {
		t.Errorf("an unknown verdict gives %+v", got)
	}
}

func (b *browser) pick(t *testing.T, name, value string) {
	t.Helper()
	selector := fmt.Sprintf("select[data-name=%q]", name)
	b.waitUntil(t, value+" in "+selector, func() bool { return b.has(selector + " option:nth-child(2)") })
	b.do(t, chromedp.SetValue(chromedp.CSS(selector), value))
}

func (b *browser) waitForTitles(t *testing.T, want ...string) {
	t.Helper()
	b.waitUntil(t, fmt.Sprint("the runs ", want), func() bool {
		return b.eval(`[...document.querySelectorAll(".runs strong")].map(e => e.textContent).join("\n")`) == strings.Join(want, "\n")
	})
}

func TestBrowserList(t *testing.T) {
	t.Parallel()
	b, s := openBrowser(t), startListed(t)
	for _, step := range []func(*testing.T, *browser, listed){searchTheList, followTheHistory, visitTheBoard} {
		step(t, b, s)
	}
	b.expectNoStrays(t, s.server)
}

func searchTheList(t *testing.T, b *browser, s listed) {
	b.open(t, s.link)
	b.waitForTitles(t, "narrow", "wide", hostileTitle, "mended", "old")
	b.waitForText(t, ".runs", `(?s)Uploaded.*in-desk.*Imported`)
	if b.has(".runs img") {
		t.Error("a title became markup")
	}
	b.do(t, chromedp.SendKeys(chromedp.CSS("#search"), "ATTIC"))
	b.waitForTitles(t, hostileTitle, "mended", "old")
	b.pick(t, "figure", "HPL_Tflops")
	b.click(t, "[data-name=per-core]")
	b.waitForTitles(t, "mended", hostileTitle, "old")

	b.open(t, b.eval("location.href"))
	b.waitForText(t, "#list", `(?s)3 runs by HPL, where higher.*1\s+mended.*HPL per core\s+3.000\s+GFlop/s.*noisy.*10% of its median`)
	controls := `[search.value, ...["figure", "per-core"].map(n => document.querySelector("[data-name=" + n + "]")).map(c => c.checked ?? c.value)].join()`
	if got := b.eval("%s", controls); got != "ATTIC,HPL_Tflops,true" {
		t.Errorf("after a reload the controls hold %s", got)
	}
	b.click(t, "#reset")
	b.waitForTitles(t, "narrow", "wide", hostileTitle, "mended", "old")
	if got := b.eval("%s", controls); got != ",,false" {
		t.Errorf("after a reset the controls hold %s", got)
	}
	b.eval("history.back()")
	b.waitForTitles(t, "mended", hostileTitle, "old")

	b.eval(`goappNav("/?sort=date&offset=3")`)
	b.waitForText(t, ".pager", "4 to 5 of 5")
	b.click(t, "#previous")
	b.waitForTitles(t, "wide", "narrow", hostileTitle, "mended", "old")
}

func followTheHistory(t *testing.T, b *browser, s listed) {
	b.click(t, "#to-history")
	b.pick(t, "host", "rack")
	b.waitForText(t, "#history", `(?s)History of rack.*1 run\.`)
	b.pick(t, "host", "attic")
	b.waitForText(t, "#history tbody", `(?s)2006.*5.000\s+4.500 to 5.500.*Differs: HPL N 2000 · 2 ranks.*2005.*\+50.0% better.*2004`)
	if !b.has(".whiskers[d]") || b.eval(`[...document.querySelectorAll(".moment")].map(e => e.classList.contains("marked")).join()`) != "false,false,true" {
		t.Error("the chart lacks the spread, or the mark where the work differed")
	}
	b.eval(`String(document.querySelector(".moment circle").dispatchEvent(new MouseEvent("click", {bubbles: true})))`)
	b.waitUntil(t, "the first point's run", func() bool { return b.eval("location.pathname") == "/runs/"+s.ids["old"] })
}

func visitTheBoard(t *testing.T, b *browser, s listed) {
	link := s.url + "/board#token=" + s.boardToken
	b.open(t, link)
	b.waitForTitles(t, "narrow", "wide")
	if b.eval("location.href") != link || b.eval(`localStorage.getItem("flopdeck.token")`) != s.token {
		t.Error("the board's token has left the address, or has replaced the owner's")
	}
	b.eval("localStorage.clear()")
	b.pick(t, "figure", "HPL_Tflops")
	b.waitForTitles(t, "wide", "narrow")
	b.open(t, b.eval("location.href"))
	b.waitForTitles(t, "wide", "narrow")
	if page := b.eval("document.body.innerHTML"); strings.Contains(page, "attic") {
		t.Errorf("the board names the owner's machine:\n%s", page)
	}
	b.click(t, fmt.Sprintf("[data-name=%q]", s.ids["narrow"]))
	b.click(t, fmt.Sprintf("[data-name=%q]", s.ids["wide"]))
	b.click(t, "#compare-ticked")
	b.waitUntil(t, "the comparison", func() bool {
		return strings.HasPrefix(b.eval("location.href"), s.url+"/compare?runs="+s.ids["narrow"]+","+s.ids["wide"])
	})
	b.open(t, s.url+"/board#token=wrong")
	b.waitForText(t, "#locked", "does not work")
}
