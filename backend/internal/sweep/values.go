package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

const longestList = 1000

// parseValues reads a list whose items may be doubling ranges. Semicolons part values that hold commas.
// Whole numbers come back in rising order and in plain digits, and anything else as it was typed.
func parseValues(list string) (values []string, err error) {
	if len(list) > longestList {
		return nil, fmt.Errorf("the list of values may have %d characters, not %d", longestList, len(list))
	}
	separator := ","
	if strings.Contains(list, ";") {
		separator = ";"
	}
	for item := range strings.SplitSeq(list, separator) {
		switch item = strings.TrimSpace(item); {
		case item == "":
		case strings.Contains(item, ".."):
			doubled, err := parseRange(item)
			if err != nil {
				return nil, err
			}
			values = append(values, doubled...)
		case isCount(item):
			values = append(values, strconv.Itoa(count(item)))
		default:
			values = append(values, item)
		}
	}
	if len(values) < 2 || len(values) > shared.MostPoints {
		return nil, fmt.Errorf("a sweep takes from 2 to %d values, such as 1,2,4 or 1..16, not %d", shared.MostPoints, len(values))
	}
	for i, value := range values {
		if slices.Contains(values[:i], value) {
			return nil, fmt.Errorf("the value %q comes twice; --repeat measures each point several times", value)
		}
	}
	if allCounts(values) {
		slices.SortFunc(values, func(a, b string) int { return cmp.Compare(count(a), count(b)) })
	}
	return values, nil
}

// parseRange doubles from the start of a range, and ends on its end.
func parseRange(item string) (values []string, err error) {
	from, to, _ := strings.Cut(item, "..")
	low, high := count(strings.TrimSpace(from)), count(strings.TrimSpace(to))
	if low < 1 || high < low {
		return nil, fmt.Errorf("a range doubles from a whole number above 0 up to another, as 1..16 does, and %q does not", item)
	}
	for ; low < high; low *= 2 {
		values = append(values, strconv.Itoa(low))
	}
	return append(values, strconv.Itoa(high)), nil
}

// count returns the whole number that a text spells, perhaps as a power such as 2^20, or -1.
func count(text string) int {
	const mostBits = 40
	digits, isPower := strings.CutPrefix(text, "2^")
	switch n, err := strconv.ParseUint(digits, 10, mostBits+1); {
	case err != nil || isPower && n > mostBits:
		return -1
	case isPower:
		return 1 << n
	default:
		return int(n)
	}
}

func isCount(text string) bool { return count(text) >= 0 }

func allCounts(values []string) bool {
	return !slices.ContainsFunc(values, func(value string) bool { return !isCount(value) })
}
