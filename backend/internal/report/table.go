package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/flopdeck/flopdeck/shared"
)

// shownColumns returns those of a table that people read: no detail, and none that is empty.
func shownColumns(t *shared.Table) []shared.Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(column shared.Column) bool {
		return column.Detail || strings.Join(columnTexts(t, column), "") == ""
	})
}

// columnTexts returns each case's value as people read it, or "" where it is absent.
// A measurement that happens to be whole has the decimals of the others.
func columnTexts(t *shared.Table, column shared.Column) []string {
	measured := slices.ContainsFunc(t.Cases, func(c shared.Case) bool {
		_, fraction := math.Modf(t.Median(c, column.Key).Float())
		return math.Abs(fraction) > 0
	})
	texts := make([]string, len(t.Cases))
	for i, c := range t.Cases {
		switch v := t.Median(c, column.Key); {
		case column.IsScore() && c.Verdict == shared.Failed:
			texts[i] = "failed"
		case measured && v.IsNumber():
			texts[i] = shared.Round(v.Float())
		default:
			texts[i] = plainNumber(v)
		}
	}
	return texts
}

// plainNumber keeps every digit of a whole number, and four of any other.
func plainNumber(v shared.Value) string {
	if x := v.Float(); x == float64(v.Int()) {
		return strconv.Itoa(v.Int())
	} else if v.IsNumber() {
		return shared.Round(x)
	}
	return v.String()
}

// widestPadding keeps one long text from pushing all rows of a table apart.
const widestPadding = 72

// align returns rows as printable lines whose columns stand two spaces apart. Right, which may be nil, tells the
// columns that are set to the right: a tabwriter can only set all of them so.
func align(rows [][]string, right func(column int) bool) (lines []string) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, text := range row {
			widths[i] = max(widths[i], min(utf8.RuneCountInString(text), widestPadding))
		}
	}
	for i, width := range widths {
		if right == nil || !right(i) {
			widths[i] = -width // as fmt has it
		}
	}
	for _, row := range rows {
		padded := make([]string, len(row))
		for i, text := range row {
			padded[i] = fmt.Sprintf("%*s", widths[i], shared.Printable(text))
		}
		lines = append(lines, strings.TrimRight(strings.Join(padded, "  "), " "))
	}
	return lines
}
