package imb

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/flopdeck/flopdeck/shared"
)

// list splits a value at commas and spaces.
func list(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// choose returns the benchmarks that the options ask for, and notes on the names that it skipped.
func choose(options map[string]string) (chosen []*benchmark, notes []string) {
	var names []string
	var defaults []*benchmark
	for _, b := range catalog {
		if names = append(names, b.name); !b.onRequest {
			defaults = append(defaults, b)
		}
	}
	lookUp := func(option string) (found []*benchmark) {
		for _, name := range list(options[option]) {
			if i := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) }); i >= 0 {
				found = append(found, catalog[i])
			} else {
				notes = append(notes, fmt.Sprintf("There is no benchmark %q, so that name is skipped; the nearest is %s.", name, shared.Nearest(name, names)))
			}
		}
		return found
	}
	asked := lookUp("benchmarks")
	if text, given := options["benchmarks"]; len(list(text)) == 0 {
		if asked = defaults; given {
			notes = append(notes, "The list of benchmarks is empty, so the default list runs, as in IMB.")
		}
	}
	asked = slices.Concat(asked, lookUp("include"))
	excluded := lookUp("exclude")
	for _, b := range asked {
		if !slices.Contains(excluded, b) && !slices.Contains(chosen, b) {
			chosen = append(chosen, b)
		}
	}
	if chosen == nil {
		return defaults, append(notes, "No benchmark is left, so the default list runs, as in IMB.")
	}
	return chosen, notes
}
