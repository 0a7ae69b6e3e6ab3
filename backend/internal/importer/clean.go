package importer

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
)

// mostLines bounds the memory for a file of very short lines.
const mostLines = 20_000_000

// cleanLines takes from a text what the way from the benchmark to here has added, so that no reader needs to know of it.
func cleanLines(text string) ([]source.Line, error) {
	count := 1 + max(strings.Count(text, "\n"), strings.Count(text, "\r"))
	if count > mostLines {
		return nil, fmt.Errorf("it has more than %d million lines, the most that can be imported", mostLines/1_000_000)
	}
	lines := withoutNumbers(appendLines(make([]source.Line, 0, count), text))
	kept := lines[:0]
	for _, line := range lines {
		if line.Text = withoutPrefixes(line.Text); line.Text != "" {
			kept = append(kept, line)
		}
	}
	if end := strings.TrimRight(text, " \t\x00"); len(kept) > 0 && !strings.HasSuffix(end, "\n") && !strings.HasSuffix(end, "\r") {
		kept[len(kept)-1].Unended = true
	}
	return kept, nil
}

var colourCode = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

// appendLines adds the lines that are not blank, whichever of LF, CRLF and CR ends them.
func appendLines(lines []source.Line, text string) []source.Line {
	for number := 1; text != ""; number++ {
		line := text
		if end := strings.IndexAny(text, "\r\n"); end >= 0 {
			// A terminal's log and a second conversion both double the CR.
			rest, whole := strings.CutPrefix(strings.TrimLeft(text[end:min(end+3, len(text))], "\r"), "\n")
			if line = text[:end]; whole {
				end = min(end+3, len(text)) - len(rest) - 1
			}
			text = text[end+1:]
		} else {
			text = ""
		}
		if strings.Contains(line, "\x1b") {
			line = colourCode.ReplaceAllString(line, "")
		}
		// Web pages indent with no-break spaces, joined files have byte-order marks inside, and a crash leaves zero bytes.
		line = strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(line, "\u00a0", " "), "\ufeff", ""), "\x00", "")
		line = strings.TrimSpace(line)
		for _, part := range unjoin(line) {
			if part != "" {
				lines = append(lines, source.Line{Number: number, Text: part})
			}
		}
	}
	return lines
}

// unjoin restores the lines of a numbered listing that has lost its line breaks.
func unjoin(line string) []string {
	const shortest, longest = 400, 16 << 20
	if len(line) < shortest || len(line) > longest || line[0] < '0' || line[0] > '9' {
		return []string{line}
	}
	words := strings.Fields(line)
	next, err := strconv.Atoi(words[0])
	if err != nil {
		return []string{line}
	}
	var parts []string
	start := 0
	for i, word := range words {
		if word == strconv.Itoa(next) && endsLine(words[i+1:], next) {
			parts, start, next = append(parts, strings.Join(words[start:i], " ")), i+1, next+1
		}
	}
	if parts = append(parts, strings.Join(words[start:], " ")); len(parts) < fewestNumbered {
		return []string{line}
	}
	return parts
}

// endsLine reports whether a word that equals the next line's number is that number, and not a value of this line.
// It is a value if the number comes again before its successor does, other than at once, as in "128 128 1000".
func endsLine(after []string, number int) bool {
	const longestLine = 40
	same, successor := strconv.Itoa(number), strconv.Itoa(number+1)
	for i, word := range after[:min(longestLine, len(after))] {
		switch {
		case word == successor:
			return true
		case word == same && i > 0:
			return false
		}
	}
	return true
}

// fewestNumbered is how many lines in a row must count up before their numbers are taken for line numbers.
const fewestNumbered = 5

// withoutNumbers removes the line numbers of paste sites, editors, cat -n and grep -n.
// A table's first column can count up too, so a stretch must also have a line that is no row of numbers.
func withoutNumbers(lines []source.Line) []source.Line {
	for start := 0; start < len(lines); {
		first, _, _ := cutNumber(lines[start].Text)
		end, isText := start, false
		for last := first - 1; end < len(lines); end++ {
			number, rest, ok := cutNumber(lines[end].Text)
			if !ok || number != last+1 {
				break
			}
			last, isText = number, isText || rest == "" || !strings.ContainsAny(rest[:1], "0123456789-.")
		}
		for i := start; i < end && isText && end-start >= fewestNumbered; i++ {
			_, lines[i].Text, _ = cutNumber(lines[i].Text)
		}
		start = max(end, start+1)
	}
	return lines
}

// cutNumber splits a line such as "12. text", "12: text", "12 | text" or "12 text".
func cutNumber(line string) (number int, rest string, ok bool) {
	rest = strings.TrimLeft(line, "0123456789")
	number, err := strconv.Atoi(line[:len(line)-len(rest)])
	switch {
	case err != nil:
		return 0, line, false
	case rest == "." || strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ".\t") || strings.HasPrefix(rest, ":"):
		rest = rest[1:]
	case strings.HasPrefix(rest, " | ") || rest == " |":
		rest = rest[2:]
	case rest != "" && rest[0] != ' ' && rest[0] != '\t':
		return 0, line, false
	}
	return number, strings.TrimSpace(rest), true
}

// prefix matches what launchers, logs and mail put ahead of a line.
var prefix = regexp.MustCompile(`^(?:` + strings.Join([]string{
	`\[[\w@.:-]+,\d+\](?:\[[\w.:-]+\])?<std(?:out|err)>:`, // mpirun --tag-output
	`\[\d+\]:?(?:\s|$)`,                     // mpiexec -l, -prepend-rank
	`\d+:(?:\s|$)`,                          // srun --label
	`[A-Za-z][\w.-]*\d[\w.-]* \d+:(?:\s|$)`, // Cray's mpiexec --label: the host, then the rank
	`\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.,]*(?:Z|[+-]\d\d:?\d\d)?\]?(?:\s|$)`, // kubectl logs --timestamps, CI logs
	`>(?:\s|>|$)`, // a quotation in a mail or a forum
}, "|") + `)`)

func withoutPrefixes(line string) string {
	const mostPrefixes, longestPrefix = 4, 100
	for range mostPrefixes {
		if line == "" || line[0] == '<' || line[0] == '#' { // nearly all lines of a large file
			break
		}
		found := prefix.FindString(line[:min(len(line), longestPrefix)])
		if found == "" {
			break
		}
		line = strings.TrimSpace(line[len(found):])
	}
	return line
}
