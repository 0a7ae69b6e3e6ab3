package report

import (
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// markdownEscapes keep text from becoming markup, a link, a formula, an emoji or a mention.
var markdownEscapes = func() *strings.Replacer {
	pairs := []string{"www.", `www\.`, "@", "@\u2060"} // an escaped @ still makes an address or a mention, but not with a word joiner
	for _, next := range " 0123456789" {               // such a colon starts nothing
		pairs = append(pairs, ":"+string(next), ":"+string(next))
	}
	for _, mark := range "\\`*_[]<>|~&#$:" {
		pairs = append(pairs, string(mark), `\`+string(mark))
	}
	return strings.NewReplacer(pairs...)
}()

// escaped is safe anywhere but at the start of a line.
func escaped(text string) string { return markdownEscapes.Replace(shared.Printable(text)) }

// markdownTable returns the lines of a table whose first row is its head. Right is as for [align].
func markdownTable(rows [][]string, right func(column int) bool) (lines []string) {
	for n, row := range rows {
		var line, rule strings.Builder
		for i, text := range row {
			line.WriteString("| " + escaped(text) + " ")
			if rule.WriteString("|---"); right != nil && right(i) {
				rule.WriteString(":")
			}
		}
		if lines = append(lines, line.String()+"|"); n == 0 {
			lines = append(lines, rule.String()+"|")
		}
	}
	return lines
}
