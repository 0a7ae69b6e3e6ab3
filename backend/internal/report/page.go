package report

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// page is a text report being written.
type page struct {
	*bufio.Writer
	*shared.Result
}

// linef writes a line as C's printf would, but that NaN and infinity keep Go's spelling.
func (p page) linef(format string, args ...any) { _, _ = fmt.Fprintf(p, format+"\n", args...) }

// printable is linef for a line with text that an imported result may have chosen.
func (p page) printable(format string, args ...any) {
	p.lines(shared.Printable(fmt.Sprintf(format, args...)))
}

func (p page) lines(lines ...string) {
	for _, line := range lines {
		p.linef("%s", line)
	}
}

func (p page) rule(mark string, width int) { p.lines(strings.Repeat(mark, width)) }

// caveats writes those of some sections, where the layout has room for free text.
func (p page) caveats(prefix string, sections ...shared.Section) {
	for _, c := range (&shared.Plan{Sections: sections}).Caveats() {
		p.printable("%sCaveat (%s): %s", prefix, c.Label, c.About)
	}
}

// g is C's %g.
func g(x float64) string {
	if math.IsNaN(x) {
		return "nan"
	}
	return fmt.Sprintf("%.6g", x)
}

func ctime(t time.Time) string { return t.Format(time.ANSIC) }

func verdictWord(v shared.Verdict) string {
	return map[shared.Verdict]string{shared.Passed: "PASSED", shared.Failed: "FAILED", shared.Unchecked: "BYPASS"}[v]
}

func decimals(v shared.Value, n int) string {
	if !v.IsNumber() {
		return ""
	}
	return strconv.FormatFloat(v.Float(), 'f', n, 64)
}

// dash marks a value that a row lacks.
func dash(text string) string { return cmp.Or(text, "-") }
