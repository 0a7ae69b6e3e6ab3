package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// predictions writes the sections of the predict suite, each under what its group says.
func (p page) predictions() {
	for i := range p.Sections {
		s := &p.Sections[i]
		if !s.Done() || len(s.Tables) == 0 {
			continue
		}
		if g := slices.IndexFunc(p.Groups, func(g shared.Group) bool { return g.Title == s.Tables[0].Group }); g >= 0 {
			p.printable("%s: %s", p.Groups[g].Title, s.Verdict)
			p.printable("%s", p.Groups[g].About)
		}
		for _, f := range s.Figures {
			number, unit := f.Score()
			if f.Better == "" && f.Value.IsNumber() {
				number = plainNumber(f.Value)
			}
			p.printable("%s", strings.TrimRight(fmt.Sprintf("  %-27s %s %s", f.Label, number, unit), " "))
		}
		for _, t := range s.Tables {
			t.Title += ". " + t.About
			p.compactTable(t)
		}
	}
	p.caveats("", p.Sections...)
}
