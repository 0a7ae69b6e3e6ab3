package hostlist

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// mostHosts is the number of hosts that a list may name.
const mostHosts = 4096

// longestName is the limit of DNS.
const longestName = 253

var errTooMany = fmt.Errorf("there are more than %d hosts", mostHosts)

// Expand returns the names of a list as Slurm and pdsh write it, such as login,node[01-16,20], in their order.
func Expand(list string) ([]string, error) {
	var names []string
	for _, pattern := range split(list) {
		more, err := expand(pattern)
		if err != nil {
			return nil, err
		}
		if names = append(names, more...); len(names) > mostHosts {
			return nil, errTooMany
		}
	}
	return names, nil
}

// split cuts a list at the commas and spaces that are not between brackets.
func split(list string) (words []string) {
	start, inside := 0, false
	for i, c := range list + "," {
		switch {
		case c == '[' || c == ']':
			inside = c == '['
		case i == len(list) || !inside && strings.ContainsRune(", \t\r\n", c):
			if i > start {
				words = append(words, list[start:i])
			}
			start = i + 1
		}
	}
	return words
}

func expand(pattern string) ([]string, error) {
	names := []string{""}
	for rest := pattern; rest != ""; {
		text, after, opened := strings.Cut(rest, "[")
		ranges, after, closed := strings.Cut(after, "]")
		if opened != closed || strings.Contains(text, "]") {
			return nil, fmt.Errorf("the brackets of %.60q do not match", pattern)
		}
		numbers := []string{""}
		if opened {
			var err error
			if numbers, err = count(ranges); err != nil {
				return nil, fmt.Errorf("%.60q: %w", pattern, err)
			}
		}
		if len(names)*len(numbers) > mostHosts {
			return nil, fmt.Errorf("%.60q: %w", pattern, errTooMany)
		}
		var longer []string
		for _, name := range names {
			for _, number := range numbers {
				if len(name)+len(text)+len(number) > longestName {
					return nil, fmt.Errorf("%.60q is too long for a host name", pattern)
				}
				longer = append(longer, name+text+number)
			}
		}
		names, rest = longer, after
	}
	return names, nil
}

// count returns the numbers of ranges such as 01-16,20. Each is as wide as the first of its range.
func count(ranges string) (numbers []string, err error) {
	for part := range strings.SplitSeq(ranges, ",") {
		from, to, isRange := strings.Cut(strings.TrimSpace(part), "-")
		if !isRange {
			to = from
		}
		first, errFirst := strconv.ParseUint(from, 10, 63)
		last, errLast := strconv.ParseUint(to, 10, 63)
		switch {
		case errFirst != nil || errLast != nil || len(from) > longestName:
			return nil, fmt.Errorf("%.20q is not a number or a range such as 01-16", part)
		case last < first:
			return nil, fmt.Errorf("the range %.40s runs backwards", part)
		case last-first >= uint64(mostHosts-len(numbers)):
			return nil, errTooMany
		}
		for n := first; n <= last; n++ {
			numbers = append(numbers, padded(n, len(from)))
		}
	}
	return numbers, nil
}

func padded(n uint64, width int) string { return fmt.Sprintf("%0*d", width, n) }

// Compress is the inverse of [Expand]. It keeps the order, so sorted names give the shortest list.
func Compress(names []string) string { return strings.Join(shared.FoldHosts(names), ",") }
