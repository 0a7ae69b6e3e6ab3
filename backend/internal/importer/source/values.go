package source

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// MostRanks bounds the counts of ranks, threads and cores that are believed.
const MostRanks = 1 << 24

// Real returns the number that C's printf wrote as a word, or the absent value.
func Real(word string) shared.Value {
	if strings.EqualFold(word, "-nan") {
		return shared.Real(math.NaN())
	}
	x, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return shared.Value{}
	}
	return shared.Real(x)
}

// Int returns the whole number in a word, or the absent value.
func Int(word string) shared.Value {
	n, err := strconv.Atoi(word)
	if err != nil {
		return shared.Value{}
	}
	return shared.Int(n)
}

// Blank returns the groups and sections that a run of ours with some spec would have, without any value.
// An imported run that fills those has the same keys, labels and charts. It panics if the spec cannot run anywhere.
func Blank(spec shared.Spec) shared.Plan {
	plan, err := ranks.Declare(spec)
	if err != nil {
		panic(err)
	}
	for i := range plan.Sections {
		s := &plan.Sections[i]
		s.Expected, s.Figures, s.Tables = 0, slices.Clone(s.Figures), slices.Clone(s.Tables)
		for j := range s.Figures {
			s.Figures[j].Value = shared.Value{}
		}
	}
	return plan
}
