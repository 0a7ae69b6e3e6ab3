package sheet

import "strings"

// Words splits a line at spaces. An equals sign is a word of its own, and a comma that ends a word is dropped.
func Words(line string) []string {
	const longest = 400 // no line of a report has more that matters
	words := strings.Fields(strings.ReplaceAll(line[:min(len(line), longest)], "=", " = "))
	for i, word := range words {
		words[i] = strings.TrimSuffix(word, ",")
	}
	return words
}

// pattern holds the first words of a line. # stands for a real number, % for a whole one, and * for any word.
type pattern []string

// match returns the numbers of a line that has the pattern. A line is damaged if it has the pattern's words
// as far as it goes, but ends early or lacks a number.
func (p pattern) match(words []string) (numbers []Number, matches, damaged bool) {
	known := false
	for i, want := range p[:min(len(p), len(words))] {
		switch want {
		case "*":
		case "#", "%":
			n := Read(words[i])
			if want == "%" {
				n = n.Whole()
			}
			numbers, damaged = append(numbers, n), damaged || n.IsZero()
		default:
			if known = strings.EqualFold(want, words[i]); !known {
				return nil, false, false
			}
		}
	}
	if damaged || len(words) < len(p) {
		return nil, false, known
	}
	return numbers, true, false
}

// Rule gives the numbers of a line their keys.
type Rule struct {
	pattern
	keys []string
}

// NewRule returns the rule for a pattern, with a key for each number. One without a key is passed over.
func NewRule(pattern string, keys ...string) Rule { return Rule{Words(pattern), keys} }

// Rules are tried in order.
type Rules []Rule

// Apply hands set the numbers that the first matching rule finds in a line.
func (rules Rules) Apply(words []string, set func(key string, n Number)) (matches, damaged bool) {
	for _, rule := range rules {
		numbers, matches, nearly := rule.match(words)
		if damaged = damaged || nearly; !matches {
			continue
		}
		for i, key := range rule.keys {
			if key != "" {
				set(key, numbers[i])
			}
		}
		return true, false
	}
	return false, damaged
}
