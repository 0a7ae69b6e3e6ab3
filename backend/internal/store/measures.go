package store

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// mostChoices bounds a menu, which keeps its most used entries.
const mostChoices = 1000

// measures returns the figures that have scores which meet a condition on their measure.
// Where runs declare one key differently, this store's own runs decide, and then the majority.
func (s *Store) measures(ctx context.Context, where condition) ([]shared.Measure, error) {
	declared, err := decodeAll[shared.Measure](ctx, s.db, `
		SELECT json_object('key', key, 'label', label, 'unit', unit, 'better', better) FROM measures
		WHERE `+where.sql()+` ORDER BY origin != 'measured', runs DESC, key, id`, where.args...)
	measures, seen := []shared.Measure{}, map[string]bool{}
	for _, m := range declared {
		if !seen[m.Key] {
			m.PerCore = shared.ExtentOf(m.Key) != ""
			measures, seen[m.Key] = append(measures, m), true
		}
	}
	return measures, err
}

// menuOf returns the most used figures in the order of their labels.
func menuOf(measures []shared.Measure) []shared.Measure {
	menu := slices.Clone(measures[:min(len(measures), mostChoices)])
	slices.SortFunc(menu, func(a, b shared.Measure) int {
		return cmp.Or(strings.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label)), strings.Compare(a.Key, b.Key))
	})
	return menu
}

// findMeasure takes a figure's key or its label, in any case.
func findMeasure(measures []shared.Measure, name string) (shared.Measure, error) {
	i := slices.IndexFunc(measures, func(m shared.Measure) bool { return m.Key == name })
	if i < 0 {
		i = slices.IndexFunc(measures, func(m shared.Measure) bool { return strings.EqualFold(m.Key, name) || strings.EqualFold(m.Label, name) })
	}
	if i >= 0 {
		return measures[i], nil
	}
	const mostNamed = 40
	var keys []string
	for _, m := range menuOf(measures[:min(len(measures), mostNamed)]) {
		keys = append(keys, shared.Printable(m.Key))
	}
	reason := fmt.Sprintf("no run has a score for the figure %.100q", name)
	if keys != nil {
		reason += "; there are scores for " + strings.Join(keys, ", ")
	}
	return shared.Measure{}, refusal{fs.ErrInvalid, reason}
}

// scoresOf selects the scores that can stand beside one another as a figure's.
func (c *condition) scoresOf(m shared.Measure) {
	c.and("measure IN (SELECT id FROM measures WHERE key = ? AND unit = ? AND better = ?)", m.Key, m.Unit, m.Better)
}
