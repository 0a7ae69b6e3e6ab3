package shared

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Rounds is one row in the history of a run with a duration: one round or, once there are too many to keep, several in a row.
type Rounds struct {
	// First and Last count from 1.
	First    int       `json:"first"`
	Last     int       `json:"last"`
	Started  time.Time `json:"started"`
	Finished time.Time `json:"finished"`
	// Partial means that the last round has not reached its end. Such a round is recorded only if it went wrong.
	Partial bool    `json:"partial,omitempty"`
	Verdict Verdict `json:"verdict,omitempty"`
	// Failed counts the rounds in which a check failed, and Short those that fell short.
	Failed int `json:"failed,omitempty"`
	Short  int `json:"short,omitempty"`
	// Reason says what was wrong in the first of those.
	Reason string `json:"reason,omitempty"`
	// Scores holds the worst value of each score that passed, by its key.
	Scores map[string]Value `json:"scores,omitempty"`
}

// RoundsRow states a row of [Result.Rounds] anew, and ends the history with it.
type RoundsRow struct {
	Index  int    `json:"index"`
	Rounds Rounds `json:"rounds"`
	// Latest is the round that has just ended, without those that share its row.
	Latest *Rounds `json:"-"`
}

// ShownRound puts the sections of a later round in place of the first one's.
type ShownRound struct {
	Round    int       `json:"round"`
	Sections []Section `json:"sections"`
}

func (r *Result) addRounds(row Rounds) {
	r.Rounds = slices.DeleteFunc(slices.Clone(r.Rounds), func(old Rounds) bool { return old.Last >= row.First })
	r.Rounds, r.Verdict = append(r.Rounds, row), r.Verdict.And(row.Verdict)
}

func (r *Result) showRound(shown *ShownRound) {
	r.ShownRound, r.Sections = shown.Round, slices.Clone(shown.Sections)
	for i := range r.Sections {
		r.Verdict = r.Verdict.And(r.Sections[i].Verdict)
	}
}

// Then returns one row for these rounds and those that follow, without scores.
func (r Rounds) Then(next Rounds) Rounds {
	return Rounds{
		First: r.First, Last: next.Last, Started: r.Started, Finished: next.Finished, Partial: next.Partial,
		Verdict: r.Verdict.And(next.Verdict), Failed: r.Failed + next.Failed, Short: r.Short + next.Short, Reason: cmp.Or(r.Reason, next.Reason),
	}
}

// AllRounds returns the whole history as one row without scores.
func (r *Result) AllRounds() (all Rounds) {
	if len(r.Rounds) > 0 {
		all.First, all.Started = r.Rounds[0].First, r.Rounds[0].Started
	}
	for _, row := range r.Rounds {
		all = all.Then(row)
	}
	return all
}

// Wrong reports whether any of the rounds failed a check or fell short.
func (r Rounds) Wrong() bool { return r.Failed > 0 || r.Short > 0 }

// Name returns the number of the round, or the range of several.
func (r Rounds) Name() string {
	if r.First == r.Last {
		return strconv.Itoa(r.First)
	}
	return fmt.Sprintf("%d-%d", r.First, r.Last)
}

// Outcome says in a few words how the rounds went.
func (r Rounds) Outcome() string {
	var parts []string
	add := func(rounds int, what string) {
		if rounds > 0 && r.First == r.Last {
			parts = append(parts, what)
		} else if rounds > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", rounds, what))
		}
	}
	add(r.Failed, "failed a check")
	add(r.Short, "fell short")
	if r.Partial {
		parts = append(parts, "unfinished")
	}
	return cmp.Or(strings.Join(parts, ", "), string(r.Verdict), "done")
}

// RoundsAbout sums up the rounds, and says which one the sections are of.
func (r *Result) RoundsAbout() string {
	all := r.AllRounds()
	return fmt.Sprintf("%s in %s: %s. The sections shown are those of round %d.",
		Count(all.Last, "round"), Duration(all.Finished.Sub(all.Started).Seconds()), all.Outcome(), max(1, r.ShownRound))
}

// Length returns the seconds that the whole run is planned to take.
func (r *Result) Length() float64 { return max(r.Expected(), r.Spec.Duration) }
