package shared

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the valid word that a mistyped one most likely stands for. There must be at least one.
func Nearest(word string, valid []string) string {
	word = strings.ToLower(word)
	distance := func(other string) int {
		if other = strings.ToLower(other); strings.HasPrefix(other, word) { // a word cut short is the likeliest slip
			return 0
		}
		return levenshtein.ComputeDistance(word, other)
	}
	return slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
}
