package chart

import (
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

const (
	// Up to fewNames all get a label. So do up to mostNames that are words, as those cannot be guessed from their neighbours.
	fewNames, mostNames = 12, 32
	// longestName is what a label has room for when it is slanted.
	longestName = 20
	// narrowLetters and wideLetters fit side by side under the plot on a phone and on a laptop.
	narrowLetters, wideLetters = 36, 100
)

// named is a scale of slots whose ticks carry names.
type named struct {
	linear
	names []string
}

func namedSlots(names []string) named {
	s := named{slots(len(names)), names}
	isWord := func(name string) bool { return len(name) > 4 }
	if len(names) <= fewNames || len(names) <= mostNames && slices.ContainsFunc(names, isWord) {
		s.step = 1
	}
	return s
}

func (s named) ticks() (ticks []tick) {
	for _, t := range s.linear.ticks() {
		if i := int(t.value); i < len(s.names) {
			ticks = append(ticks, tick{t.value, shared.Shorten(s.names[i], longestName)})
		}
	}
	return ticks
}

// letters returns the width that a scale's names need if they stand level, and 0 if it has none.
func letters(x scale) int {
	s, is := x.(named)
	if !is {
		return 0
	}
	ticks, longest := s.ticks(), 0
	for _, t := range ticks {
		longest = max(longest, len([]rune(t.label)))
	}
	return len(ticks) * (longest + 1)
}

// crowding returns the class by which chart.css slants the names where they would run into each other.
func crowding(x scale) string {
	switch n := letters(x); {
	case n > wideLetters:
		return "crowded always"
	case n > 3*narrowLetters/2:
		return "crowded often"
	case n > narrowLetters:
		return "crowded"
	}
	return ""
}
