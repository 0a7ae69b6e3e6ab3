package chart

import (
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// part is the rows of a table that agree in some columns.
type part struct {
	traits []string
	rows   []int
}

// split parts a table's rows by their values in the given columns, in the order of their first rows.
// A column with only one value tells nothing apart, and gives no trait.
func split(t *shared.Table, keys []string) (parts []part) {
	var columns []shared.Column
	for _, key := range keys {
		if slices.ContainsFunc(t.Cases, func(c shared.Case) bool { return t.Value(c, key) != t.Value(t.Cases[0], key) }) {
			columns = append(columns, column(t, key))
		}
	}
	index := map[string]int{}
	for i, c := range t.Cases {
		traits := make([]string, len(columns))
		for n, column := range columns {
			traits[n] = trait(column, t.Value(c, column.Key))
		}
		name := strings.Join(traits, "\n")
		if _, known := index[name]; !known {
			index[name], parts = len(parts), append(parts, part{traits: traits})
		}
		p := &parts[index[name]]
		p.rows = append(p.rows, i)
	}
	return parts
}

// trait lets text speak for itself, while a number needs its unit or its column's label.
func trait(c shared.Column, v shared.Value) string {
	switch {
	case !v.IsNumber():
		return v.String()
	case c.Unit != "":
		return exact(v.Float(), c.Unit)
	default:
		return c.Label + " " + v.Digits(4)
	}
}
