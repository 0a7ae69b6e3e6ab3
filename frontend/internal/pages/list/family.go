package list

import (
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// family is a line of the list: a run, and those that are folded under it.
type family struct {
	head   shared.Summary
	others []shared.Summary
}

// families puts the points of a sweep under it, and the runs of a lesson under the latest of them.
func families(runs []shared.Summary) (all []family) {
	sweepOf, points := map[string]string{}, map[string][]shared.Summary{}
	for _, run := range runs {
		for _, point := range run.Points {
			sweepOf[point] = run.ID
		}
	}
	for _, run := range runs {
		switch sweep, last := sweepOf[run.ID], len(all)-1; {
		case sweep != "" && run.Sweep == "":
			points[sweep] = append(points[sweep], run)
		case last >= 0 && lessonOf(run) != "" && lessonOf(run) == lessonOf(all[last].head):
			all[last].others = append(all[last].others, run)
		default:
			all = append(all, family{head: run})
		}
	}
	for i := range all {
		all[i].others = append(all[i].others, points[all[i].head.ID]...)
	}
	return all
}

// lessonOf returns the title of the lesson that started a run, or nothing.
func lessonOf(run shared.Summary) string {
	if !slices.Contains(run.Label.Tags, "lesson") || run.Sweep != "" {
		return ""
	}
	title, _, _ := strings.Cut(run.Label.Title, ": ")
	return title
}
