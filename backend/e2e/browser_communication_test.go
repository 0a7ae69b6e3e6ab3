package e2e

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestBrowserCommunication(t *testing.T) {
	t.Parallel()
	b, s := openBrowser(t), startServer(t)
	t.Run("imb", func(t *testing.T) { compareTransports(t, b, s) })
	t.Run("profiled bandwidth", func(t *testing.T) { readProfile(t, b, s) })
	t.Run("live profile", func(t *testing.T) { cancelProfile(t, b, s) })
	b.expectNoStrays(t, s)
}

// texts returns the text of every element that matches, whether it is shown or not.
func (b *browser) texts(selector string) []string {
	all := b.eval(`[...document.querySelectorAll(%q)].map(e => e.textContent.trim() + "\0").join("")`, selector)
	texts := strings.Split(all, "\x00")
	return texts[:len(texts)-1]
}

func (b *browser) expectTexts(t *testing.T, selector string, want ...string) {
	t.Helper()
	if got := b.texts(selector); !slices.Equal(got, want) {
		t.Errorf("%s says %q, want %q", selector, got, want)
	}
}

// start fills in the form, ticks the boxes that the selectors match, and waits for the run to pass.
func (b *browser) start(t *testing.T, s *server, suite, ranks string, options map[string]string, ticks ...string) {
	t.Helper()
	b.follow(t, s.link)
	b.fill(t, "suite", suite)
	for name, value := range options {
		b.fill(t, "option-"+name, value)
	}
	b.fill(t, "ranks", ranks)
	for _, box := range ticks {
		b.click(t, "#start "+box)
	}
	b.waitForText(t, ".presets label:has(:checked)", "The original's defaults")
	b.click(t, "#start [type=submit]")
	b.waitForText(t, "#status", "Finished, passed")
}

// spot returns the place in the window that lies at shares of an element's width and height.
func (b *browser) spot(t *testing.T, selector string, right, down float64) (x, y float64) {
	t.Helper()
	place := b.eval(`(e => {
		e.scrollIntoView({block: "center"})
		const box = e.getBoundingClientRect()
		return (box.left + %v*box.width) + " " + (box.top + %v*box.height)
	})(document.querySelector(%q))`, right, down, selector)
	both := numbers(t, strings.Split(place, " "))
	return both[0], both[1]
}

func (b *browser) hover(t *testing.T, selector string, right, down float64) {
	t.Helper()
	x, y := b.spot(t, selector, right, down)
	b.do(t, chromedp.MouseEvent("mouseMoved", x, y))
}

func numbers(t *testing.T, texts []string) []float64 {
	t.Helper()
	values := make([]float64, len(texts))
	for i, text := range texts {
		var err error
		if values[i], err = strconv.ParseFloat(text, 64); err != nil {
			t.Fatal(err)
		}
	}
	return values
}

func compareTransports(t *testing.T, b *browser, s *server) {
	b.start(t, s, "imb", "2", map[string]string{"benchmarks": "Exchange", "msglog": "0:10", "iter": "5"}, "[value=shm]", "[value=tcp]")
	if facts := b.text(".run-facts"); !strings.Contains(facts, "shm,tcp") || strings.Contains(facts, "quick") {
		t.Errorf("the run is not over both transports and without a preset: %s", facts)
	}
	const times = ".beside .chart:first-child"
	b.expectTexts(t, times+" .legend li:has(.line)", "shm", "tcp")
	b.expectTexts(t, times+" .axis[text-anchor=middle] text", "1 B", "4 B", "16 B", "64 B", "256 B", "1 KiB")
	if lines, bands := len(b.texts(".beside .plot .line[d]")), len(b.texts(times+" .plot .band[d]")); lines != 4 || bands != 2 {
		t.Errorf("there are %d lines and %d bands, want two of each for time, and two lines for throughput", lines, bands)
	}
	if rows := len(b.texts(".beside tbody tr")); rows != 2*12 {
		t.Errorf("the table has %d rows, want 12 sizes for each transport", rows)
	}

	b.hover(t, ".beside .chart:last-child .probes", 0.99, 0.5)
	last := b.texts(".beside tbody:last-child tr:last-child .strong")
	shown := strings.Join(b.texts(".probes rect:hover title"), "")
	if !strings.Contains(shown, "1024 B") || !strings.Contains(shown, "shm: ") || !strings.Contains(shown, "tcp: "+last[len(last)-1]+" MB/s") {
		t.Errorf("hovering over the last size gives %q, but the table's last scores are %q", shown, last)
	}

	chartEnd, _ := b.spot(t, times, 1, 0)
	if tableStart, _ := b.spot(t, ".beside .scroll", 0, 0); tableStart < chartEnd {
		t.Errorf("the table starts at %v, not beside the chart that ends at %v", tableStart, chartEnd)
	}
	if b.has("#profile") || strings.Contains(b.text(".actions"), "IPM") {
		t.Error("a run that was not profiled offers a profile")
	}
}

func readProfile(t *testing.T, b *browser, s *server) {
	b.start(t, s, "bandwidth", "4", map[string]string{"start": "1000", "end": "3000", "step": "1000", "roundtrips": "3"}, "[name=profile]")
	b.expectTexts(t, ".beside .legend li:has(.line)", "Best", "Average", "Worst", "0 - 2", "1 - 3")
	if rows := len(b.texts(".beside tbody tr")); rows != 3+2*3 {
		t.Errorf("the tables have %d rows, want three sizes for all pairs and for each of two", rows)
	}
	b.click(t, `.index [href="#profile"]`)
	b.waitForText(t, "#job", `(?s)flopdeck run bandwidth .*--profile.*%comm\s+[\d.]+ %.*4 on 1 host.*finished`)
	if !b.has(`.actions [href$="format=ipm-xml"]`) {
		t.Error("the profile cannot be downloaded")
	}
	if !b.has("#counters td") && b.text("#counters .notice") == "" {
		t.Error("the page neither shows counters nor says why not")
	}
	sortEvents(t, b)

	b.fill(t, "scope", b.eval(`[...document.querySelectorAll("#profile option")].find(o => o.text.startsWith("Bandwidth")).text`))
	b.waitForText(t, "#job", "Exits")
	b.waitForText(t, "#events", `MPI_Send\s`)

	// Ranks 0 and 2 are a pair, and send each other the same. Rank 0 is the bottom row.
	b.hover(t, "#traffic .surface", 2.5/4, 3.5/4)
	b.waitForText(t, "#traffic .readout", `^Rank 0 sent to rank 2: [1-9]\d*000 B`)
	b.click(t, "#traffic .switcher :nth-child(2)")
	b.waitForText(t, "#traffic .axis-title.x", "Source")
	b.hover(t, "#traffic .surface", 1.5/4, 3.5/4)
	b.waitForText(t, "#traffic .readout", "^Rank 0 received from rank 1: 0 B")

	b.fill(t, "scope", "ipm_noregion (outside the other regions)")
	b.waitForText(t, "#regions tbody", "^ipm_noregion")
	if calls := b.texts("#events td:first-child"); slices.Contains(calls, "MPI_Send") {
		t.Errorf("the benchmark's messages show outside it: %q", calls)
	}
}

// cancelProfile starts a run that lasts long enough to show a profile before its end.
func cancelProfile(t *testing.T, b *browser, s *server) {
	b.chooseHPL(t, s)
	b.fill(t, "option-n", "6000")
	b.fill(t, "option-nb", "1")
	b.click(t, "#start [name=profile]")
	b.click(t, "#start [type=submit]")
	b.waitForText(t, "#job .notice", "so far")
	b.click(t, "#cancel")
	b.waitForText(t, "#job", "(?s)cut short.*cancelled")
}

func sortEvents(t *testing.T, b *browser) {
	expectOrder := func(column, order string) {
		t.Helper()
		b.waitUntil(t, order+" order", func() bool { return b.has("#events th:nth-child(" + column + ")[aria-sort=" + order + "]") })
		values := numbers(t, b.texts("#events td:nth-child("+column+")"))
		if order == "descending" {
			slices.Reverse(values)
		}
		if len(values) < 3 || !slices.IsSorted(values) {
			t.Errorf("column %s is not %s: %v", column, order, values)
		}
	}
	expectOrder("4", "descending")
	b.click(t, "#events th:nth-child(2) button")
	expectOrder("2", "descending")
	b.do(t, chromedp.KeyEvent("\r"))
	expectOrder("2", "ascending")
}
