package runner

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/flopdeck/flopdeck/backend/internal/accept"
	"github.com/flopdeck/flopdeck/shared"
)

// severity orders rounds by how badly they went.
type severity int

const (
	sound severity = iota
	fellShort
	failedCheck
)

// rounds judges each section as it ends. In a run with a duration it also keeps the history, and chooses
// the round that the result shows: the first of those that went worst, or else the last. Any other run is one round.
type rounds struct {
	criteria accept.Criteria
	// open is the judgement before anything is measured. It is nil without criteria.
	open *shared.Judgement

	announced []shared.Section
	// current is the run as if the round under way were its only one.
	current shared.Result
	number  int
	history history

	shown int
	worst severity
}

// begin takes the run once its plan is known, and returns the events that follow from that.
func (r *rounds) begin(run *shared.Result) []shared.Event {
	r.announced, r.number, r.shown = slices.Clone(run.Sections), 1, 1
	r.current = shared.Result{Spec: run.Spec, Nodes: run.Nodes, Plan: run.Plan}
	r.current.Sections, r.history.better = slices.Clone(r.announced), map[string]shared.Direction{}
	if r.open == nil {
		return nil
	}
	r.open.Differences = r.criteria.Differences(&r.current)
	return []shared.Event{{Judged: accept.Judge(*r.open, &r.current)}}
}

// add takes a section that has ended, and returns the events that follow from it.
// What goes wrong is among them at once, since the run may not live to the end of the round.
func (r *rounds) add(section *shared.Section) (events []shared.Event) {
	r.current.Apply(shared.Event{Section: section})
	complete := !slices.ContainsFunc(r.current.Sections, func(s shared.Section) bool { return !s.Done() })
	var judgement *shared.Judgement
	if r.open != nil {
		if complete && r.number == 1 { // some sizes are stated only with their results
			r.open.Differences = r.criteria.Differences(&r.current)
		}
		judgement = accept.Judge(*r.open, &r.current)
	}
	round, went := r.describe(judgement, complete)
	if r.shown == r.number || went > r.worst || complete && r.worst == sound {
		if r.shown, r.worst = r.number, went; r.number > 1 {
			events = append(events, shared.Event{Shown: &shared.ShownRound{Round: r.number, Sections: slices.Clone(r.current.Sections)}})
		}
		if judgement != nil {
			events = append(events, shared.Event{Judged: judgement})
		}
	}
	switch {
	case r.current.Spec.Duration == 0:
	case complete:
		for _, row := range r.history.add(round) {
			events = append(events, shared.Event{Rounds: &row})
		}
		r.next()
	case went != sound:
		events = append(events, shared.Event{Rounds: new(r.history.with(round))})
	}
	return events
}

// next begins a round, whose sections are expected to take as long as they just did.
func (r *rounds) next() {
	sections := slices.Clone(r.announced)
	for i, s := range r.current.Sections {
		sections[i].Expected = s.Finished.Sub(s.Started).Seconds()
	}
	r.current.Sections, r.current.Verdict, r.number = sections, "", r.number+1
}

// describe returns the round so far as a row of the history, and how it has gone.
func (r *rounds) describe(judgement *shared.Judgement, complete bool) (round shared.Rounds, went severity) {
	round = shared.Rounds{
		First: r.number, Last: r.number, Started: r.current.Sections[0].Started, Partial: !complete,
		Verdict: r.current.Verdict, Scores: map[string]shared.Value{},
	}
	var failed []string
	for _, s := range r.current.Sections {
		if !s.Done() {
			continue
		}
		if round.Finished = s.Finished; s.Verdict == shared.Failed {
			failed = append(failed, s.Name)
			continue
		}
		for _, f := range s.Figures {
			if f.Better != "" && !math.IsNaN(f.Value.Float()) {
				round.Scores[f.Key], r.history.better[f.Key] = f.Value, f.Better
			}
		}
	}
	if short := judgement.Shortfalls(); len(short) > 0 {
		round.Short, round.Reason, went = 1, fmt.Sprintf("round %d: %s", r.number, short[0]), fellShort
	}
	if failed != nil {
		round.Failed, round.Reason, went = 1, fmt.Sprintf("round %d: the check failed in %s", r.number, strings.Join(failed, ", ")), failedCheck
	}
	return round, went
}
