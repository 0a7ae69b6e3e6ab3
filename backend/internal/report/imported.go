package report

import (
	"math"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// measuredHere reports whether some flopdeck measured the run, and not the tool whose layout it has.
func (p page) measuredHere() bool {
	return !p.FromText() || strings.HasPrefix(p.Origin.Tool, "flopdeck")
}

// said returns what an imported text states under a label, or "".
func (p page) said(label string) string { return shared.Printable(p.Stated(label)) }

// saidLine writes a line around what an imported text states, if it does.
func (p page) saidLine(format, label string) {
	if value := p.said(label); value != "" {
		p.linef(format, value)
	}
}

// figuresLine is linef for a line that an imported run may lack a number of, and then goes without.
// A [shared.Value] is written as a real. A real that was computed from an absent one is NaN.
func (p page) figuresLine(format string, args ...any) {
	for i, arg := range args {
		known := true
		switch x := arg.(type) {
		case shared.Value:
			args[i], known = x.Float(), x.IsNumber()
		case float64:
			known = !math.IsNaN(x) && !math.IsInf(x, 0)
		}
		if !known && p.FromText() {
			return
		}
	}
	p.linef(format, args...)
}

// ownCaveats writes the caveats that flopdeck gave when it measured. An imported text holds them as statements.
func (p page) ownCaveats(sections ...shared.Section) {
	if !p.FromText() {
		p.caveats("", sections...)
		return
	}
	for _, s := range p.Origin.Stated {
		if strings.HasPrefix(s.Label, "Caveat (") {
			p.lines(shared.Printable(s.Label + ": " + s.Value))
		}
	}
}
