package report

import (
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// repeats writes the median, best and spread of every repeated score. For the sake of scripts that
// read the layouts above it, every line is a comment, and has labels in place of the Summary's keys.
func (p page) repeats() {
	lines := [][]string{{"Figure", "Median", "Best", "Unit", "Spread"}}
	for i := range p.Sections {
		for _, f := range p.Sections[i].Figures {
			if f.Repeats != nil {
				lines = append(lines, repeatsRow(f.Label, f.Unit, f.Repeats))
			}
		}
		for _, t := range p.Sections[i].Tables {
			if !t.Detail {
				lines = append(lines, caseRepeats(&t)...)
			}
		}
	}
	if len(lines) == 1 {
		return
	}
	p.linef("\n# Scores over %d repeats. The spread is the distance from worst to best, as a share of the median.", p.Spec.Repeat)
	for _, line := range align(lines, func(column int) bool { return column == 1 || column == 2 || column == 4 }) {
		p.lines("# " + line)
	}
}

func repeatsRow(label, unit string, r *shared.Repeats) []string {
	median, shownUnit := shared.Figure{Value: r.Median, Unit: unit}.Score()
	best, bestUnit := shared.Figure{Value: r.Best, Unit: unit}.Score()
	if bestUnit != shownUnit { // they lie either side of a change of unit
		median, best, shownUnit = shared.Round(r.Median.Float()), shared.Round(r.Best.Float()), unit
	}
	line := []string{label, median, best, shownUnit, r.Percent()}
	if r.Noisy {
		line = append(line, shared.Noisy.Label)
	}
	return line
}

// caseRepeats has a line for each case and score. Of a table with charts, it keeps to the scores that they plot.
func caseRepeats(t *shared.Table) (lines [][]string) {
	telling := slices.DeleteFunc(t.Naming(), func(column shared.Column) bool {
		return !slices.ContainsFunc(t.Cases, func(c shared.Case) bool { return t.Value(c, column.Key) != t.Value(t.Cases[0], column.Key) })
	})
	for _, column := range t.Columns {
		if t.Charts != nil && !slices.ContainsFunc(t.Charts, func(c shared.Chart) bool { return slices.Contains(c.Y, column.Key) }) {
			continue
		}
		for _, c := range t.Cases {
			if r := c.Repeats[column.Key]; r != nil {
				label := "  " + t.Title + ": " + column.Label
				for _, name := range telling {
					// In lower case, since scripts find HPL's rows by searching for WR.
					label += strings.ToLower(", " + name.Label + " " + t.Value(c, name.Key).String())
				}
				lines = append(lines, repeatsRow(label, column.Unit, r))
			}
		}
	}
	return lines
}
