package runner

import (
	"maps"
	"slices"

	"github.com/flopdeck/flopdeck/shared"
)

// mostRows bounds the history of rounds. When it is full, its rows merge in pairs.
const mostRows = 256

// history keeps any number of rounds in a bounded number of rows.
type history struct {
	rows []shared.Rounds
	// halvings counts the merges, so that a full row holds 1<<halvings rounds.
	halvings int
	// better holds the direction of each score, by its key.
	better map[string]shared.Direction
}

// with returns the row that a round goes into, as it would then be.
func (h *history) with(round shared.Rounds) shared.RoundsRow {
	row := shared.RoundsRow{Index: (round.First - 1) >> h.halvings, Rounds: round}
	if row.Index < len(h.rows) {
		row.Rounds = h.merge(h.rows[row.Index], round)
	}
	return row
}

// add takes a round that has ended, and returns the rows that it changes, in order.
func (h *history) add(round shared.Rounds) []shared.RoundsRow {
	row := h.with(round)
	h.rows, row.Latest = append(h.rows[:row.Index], row.Rounds), &round
	changed := []shared.RoundsRow{row}
	if round.Last < mostRows<<h.halvings {
		return changed
	}
	var merged []shared.Rounds
	for pair := range slices.Chunk(h.rows, 2) {
		both := h.merge(pair[0], pair[1])
		changed, merged = append(changed, shared.RoundsRow{Index: len(merged), Rounds: both}), append(merged, both)
	}
	h.rows, h.halvings = merged, h.halvings+1
	return changed
}

func (h *history) merge(earlier, later shared.Rounds) shared.Rounds {
	both := earlier.Then(later)
	both.Scores = map[string]shared.Value{}
	maps.Copy(both.Scores, earlier.Scores)
	for key, v := range later.Scores {
		if worst, has := both.Scores[key]; !has || v.Float() < worst.Float() == (h.better[key] == shared.Higher) {
			both.Scores[key] = v
		}
	}
	return both
}
