package shared

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the valid word that a mistyped one most likely stands for. There must be at least one.
func Nearest(word string, valid []string) string {
	word = strings.ToLower(word)
	letters := func(text string) []rune { return slices.Sorted(slices.Values([]rune(text))) }
	// A word cut short is the likeliest slip, and letters that are swapped the next.
	rank := func(other string) []int {
		switch other = strings.ToLower(other); {
		case strings.HasPrefix(other, word):
			return []int{0, len(other)}
		case slices.Equal(letters(word), letters(other)):
			return []int{1, levenshtein.ComputeDistance(word, other)}
		}
		return []int{2, levenshtein.ComputeDistance(word, other)}
	}
	return slices.MinFunc(valid, func(a, b string) int { return slices.Compare(rank(a), rank(b)) })
}
