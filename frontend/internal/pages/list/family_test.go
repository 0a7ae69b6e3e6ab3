package list

import (
	"slices"
	"testing"

	"github.com/flopdeck/flopdeck/shared"
)

func TestPointsAndLessonsAreFolded(t *testing.T) {
	lesson := func(id, title string) shared.Summary {
		return shared.Summary{ID: id, Label: shared.Label{Title: title, Tags: []string{"lesson"}}}
	}
	var got []string
	for _, f := range families([]shared.Summary{
		{ID: "p2"}, {ID: "between"}, {ID: "p1"}, {ID: "sweep", Sweep: "ranks", Points: []string{"p1", "p2", "deleted", "sweep"}},
		lesson("b", "Grids: 2 × 2"), lesson("a", "Grids: 1 × 4"), lesson("other", "Walls"), {ID: "plain", Label: shared.Label{Title: "Walls"}},
	}) {
		line := f.head.ID
		for _, other := range f.others {
			line += " " + other.ID
		}
		got = append(got, line)
	}
	if want := []string{"between", "sweep p2 p1", "b a", "other", "plain"}; !slices.Equal(got, want) {
		t.Errorf("the lines are %q, want %q", got, want)
	}
}

func TestAProgramIsNamedAsOnItsPage(t *testing.T) {
	for want, program := range map[string][]string{"pi": {"./pi", "-o", "a/b"}, "my pi": {"/new folder/my pi"}, "": nil} {
		if got := programName(shared.Spec{Program: program}.ProgramLine()); got != want {
			t.Errorf("%q is named %q, want %q", program, got, want)
		}
	}
}
