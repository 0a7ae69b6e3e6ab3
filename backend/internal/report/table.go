package report

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flopdeck/flopdeck/shared"
)

// table writes one that has no original to follow: its labels over its units over its cases.
func (p page) table(t *shared.Table) {
	if len(t.Cases) == 0 {
		return
	}
	lines := make([]string, 2+len(t.Cases))
	for _, column := range t.Columns {
		first := slices.IndexFunc(t.Cases, func(c shared.Case) bool { return !t.Value(c, column.Key).IsZero() })
		if column.Detail || first < 0 {
			continue
		}
		texts, width := []string{column.Label, column.Unit}, 0
		for _, c := range t.Cases {
			texts = append(texts, cellText(t, c, column))
		}
		for _, text := range texts {
			width = max(width, min(utf8.RuneCountInString(text), widestPadding))
		}
		for i, text := range texts {
			if padding := strings.Repeat(" ", max(0, width-utf8.RuneCountInString(text))); t.Value(t.Cases[first], column.Key).IsNumber() {
				lines[i] += "  " + padding + text
			} else {
				lines[i] += "  " + text + padding
			}
		}
	}
	p.lines("")
	p.printable("  %s", t.Title)
	p.paragraph(t.About)
	for _, line := range lines {
		if line = strings.TrimRight(line, " "); line != "" {
			p.printable("%s", line)
		}
	}
}

func cellText(t *shared.Table, c shared.Case, column shared.Column) string {
	v := t.Value(c, column.Key)
	if r := c.Repeats[column.Key]; r != nil {
		v = r.Median
	}
	switch {
	case column.IsScore() && c.Verdict == shared.Failed:
		return "failed"
	case v.IsZero():
		return "-"
	}
	return plainNumber(v)
}

// plainNumber keeps every digit of a count, and four of a measurement.
func plainNumber(v shared.Value) string {
	if !v.IsNumber() || v == shared.Int(v.Int()) {
		return v.String()
	}
	return shared.Round(v.Float())
}

// paragraph writes prose, indented and broken into lines.
func (p page) paragraph(text string) {
	const width = 110
	line := " "
	for word := range strings.FieldsSeq(text) {
		if line != " " && len(line)+1+len(word) > width {
			p.printable("%s", line)
			line = " "
		}
		line += " " + word
	}
	if line != " " {
		p.printable("%s", line)
	}
}
