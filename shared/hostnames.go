package shared

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// CompareHosts orders names as people count, with node2 before node10.
func CompareHosts(a, b string) int {
	stemA, stemB := strings.TrimRight(a, "0123456789"), strings.TrimRight(b, "0123456789")
	return cmp.Or(cmp.Compare(stemA, stemB), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

var digitRun = regexp.MustCompile(`[0-9]+`)

// FoldHosts writes neighbours that differ by a number together, as in node[01-16,20]. It keeps the order.
func FoldHosts(names []string) (words []string) {
	for len(names) > 0 {
		word, taken := names[0], 1
		for _, at := range digitRun.FindAllStringIndex(names[0], -1) {
			prefix, suffix := names[0][:at[0]], names[0][at[1]:]
			// Brackets in an IPv6 address would mean something else.
			if numbers := between(names, prefix, suffix); len(numbers) > taken && !strings.Contains(names[0], ":") {
				word, taken = prefix+"["+joinRanges(numbers)+"]"+suffix, len(numbers)
			}
		}
		words, names = append(words, word), names[taken:]
	}
	return words
}

// between returns the numbers of the first names, for as long as those are a prefix, a number and a suffix.
func between(names []string, prefix, suffix string) (numbers []string) {
	for _, name := range names {
		number, starts := strings.CutPrefix(name, prefix)
		number, ends := strings.CutSuffix(number, suffix)
		if _, err := strconv.ParseUint(number, 10, 63); !starts || !ends || err != nil {
			break
		}
		numbers = append(numbers, number)
	}
	return numbers
}

func joinRanges(numbers []string) string {
	var ranges []string
	for len(numbers) > 0 {
		word, length := numbers[0], 1
		first, _ := strconv.ParseUint(word, 10, 63)
		for length < len(numbers) && numbers[length] == fmt.Sprintf("%0*d", len(word), first+uint64(length)) {
			length++
		}
		if length > 1 {
			word += "-" + numbers[length-1]
		}
		ranges, numbers = append(ranges, word), numbers[length:]
	}
	return strings.Join(ranges, ",")
}
