package e2e

import "testing"

func TestBrowserSweepsRanks(t *testing.T) {
	t.Parallel()
	b, s := openBrowser(t), startServer(t)
	b.open(t, s.link)
	b.fill(t, "suite", "hpl")
	b.waitForText(t, "#start", "HPL.dat")
	b.fill(t, "option-n", "200")
	b.click(t, "#placement summary")
	b.fill(t, "over", "ranks")
	b.waitUntil(t, "the values' field", func() bool { return b.has("[name=values]") })
	b.click(t, "#placement summary")
	b.click(t, "#start [type=submit]")
	b.waitUntil(t, "the empty field to be unfolded", func() bool { return b.has("#placement[open]") })
	b.fill(t, "values", "1,none")
	b.click(t, "#start [type=submit]")
	b.waitForText(t, "#start .notice.bad", "at ranks=none")

	b.fill(t, "values", "1..2")
	b.click(t, "#start [type=submit]")
	b.waitForText(t, "#status", "(?i)passed")
	b.waitForText(t, "h1", "HPL by ranks")
	b.waitForText(t, ".groups", `(?s)Strong scaling: every point has the same problem.*Ideal.*Amdahl fit, [\d.]+% serial`)
	if !b.has(".groups .plot .line.dash-1") {
		t.Error("the fit is not dashed")
	}

	b.click(t, ".cases tr:nth-child(2) a")
	b.waitForText(t, ".run-facts", "2 ranks.*n=200")
	b.expectNoStrays(t, s)
}
