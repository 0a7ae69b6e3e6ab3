package chart

import (
	"slices"
	"strconv"
	"strings"
)

// Hues is the number of colours in chart.css. The last is grey.
const Hues = 7

// dashes is the number of dash patterns. It shares no factor with [Hues], so counting
// through both at once gives every pair.
const dashes = 4

type style struct{ hue, dash int }

func nthStyle(n int) style { return style{n % Hues, n % dashes} }

func (s style) class() string { return "hue-" + strconv.Itoa(s.hue) + " dash-" + strconv.Itoa(s.dash) }

// assignStyles lets dashes stand for one trait and colours for the others where there are enough
// of both, so that related lines look related.
func assignStyles(all []series) {
	for n := range all {
		all[n].style = nthStyle(n)
	}
	if len(all) == 0 || len(all[0].traits) < 2 {
		return
	}
	for dashed := len(all[0].traits) - 1; dashed >= 0; dashed-- {
		if styles, enough := stylesByTrait(all, dashed); enough {
			for n := range all {
				all[n].style = styles[n]
			}
			return
		}
	}
}

func stylesByTrait(all []series, dashed int) (styles []style, enough bool) {
	hueOf, dashOf := numbering{}, numbering{}
	for _, s := range all {
		others := slices.Delete(slices.Clone(s.traits), dashed, dashed+1)
		styles = append(styles, style{hueOf.number(strings.Join(others, "\n")), dashOf.number(s.traits[dashed])})
	}
	return styles, len(hueOf) <= Hues && len(dashOf) <= dashes
}

// numbering counts names in the order in which they first come.
type numbering map[string]int

func (n numbering) number(name string) int {
	if _, known := n[name]; !known {
		n[name] = len(n)
	}
	return n[name]
}
