// Package ipm reads what IPM writes: its XML log, its banner, and the text of ipm_parse's page.
package ipm

import (
	"math"
	"strconv"

	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/shared"
)

// Formats are IPM's three.
var Formats = []source.Format{
	{Name: "IPM XML log", Begins: beginsLog, Read: readLog},
	{Name: "IPM banner", Begins: beginsBanner, Read: readBanner},
	{Name: "IPM page", Begins: beginsPage, Read: readPage},
}

const suite = "ipm"

// These bounds lie far beyond what IPM writes. They keep sums finite and pages small.
const (
	largest     = 1e30
	mostRegions = 1024
	// mostRows counts those of all tables of a banner or a page.
	mostRows = 20_000
)

// number reads a real, and refuses what no sum could hold.
func number(word string) (float64, bool) {
	x, err := strconv.ParseFloat(word, 64)
	if err != nil || !(math.Abs(x) < largest) {
		return 0, false
	}
	return x, true
}

// realValue is absent for a word that is no number.
func realValue(word string) shared.Value {
	if x, ok := number(word); ok {
		return shared.Real(x)
	}
	return shared.Value{}
}

// whole reads a count, which IPM 0.9 may print with an exponent.
func whole(word string) (int, bool) {
	if n, err := strconv.Atoi(word); err == nil {
		return n, n >= 0
	}
	x, ok := number(word)
	return int(x), ok && x >= 0 && x < 1<<62 && x == math.Trunc(x)
}

// wholeValue is absent for a word that is no count.
func wholeValue(word string) shared.Value {
	if n, ok := whole(word); ok && n < 1<<53 {
		return shared.Int(n)
	}
	return shared.Value{}
}

// known leaves out IPM's words for nothing.
func known(text string) string {
	if text == "unknown" || text == "(null)" {
		return ""
	}
	return text
}

// short bounds a name, which every row and legend repeats.
func short(name string) string { return shared.Shorten(name, 200) }
