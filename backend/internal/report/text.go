package report

import (
	"bufio"
	"fmt"
	"math"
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

// plain writes a section that has no original to follow.
func (p page) plain(s *shared.Section) {
	p.printable("%s: %s", s.Name, s.Verdict)
	for _, f := range s.Figures {
		number, unit := f.Score()
		if f.Better == "" {
			number = plainNumber(f.Value)
		}
		p.printable("  %-40s %14s %s", f.Label, number, unit)
	}
	for i := range s.Tables {
		p.table(&s.Tables[i])
	}
	if len(s.Tables) > 0 {
		p.lines("")
	}
	p.caveats("  ", *s)
}

// cells gives the numbers of one case by column key.
type cells struct {
	table *shared.Table
	shared.Case
}

func (c cells) real(key string) float64 { return c.table.Value(c.Case, key).Float() }
func (c cells) int(key string) int      { return c.table.Value(c.Case, key).Int() }
func (c cells) text(key string) string  { return c.table.Value(c.Case, key).String() }

func casesOf(s *shared.Section, table string) (all []cells) {
	if t := s.Table(table); t != nil {
		for _, c := range t.Cases {
			all = append(all, cells{t, c})
		}
	}
	return all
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

func countVerdicts(cases []cells, v shared.Verdict) (n int) {
	for _, c := range cases {
		if c.Verdict == v {
			n++
		}
	}
	return n
}
