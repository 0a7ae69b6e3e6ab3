package runner

import (
	"time"

	"github.com/flopdeck/flopdeck/shared"
)

// record takes an event of the ranks. Only the first round's cases and sections are stored as they come,
// or the store would grow with every round.
func (r *Run) record(e shared.Event, now time.Time) {
	round := r.rounds.number
	if round <= 1 || e.Section == nil && e.Cases == nil {
		r.emit(e)
	}
	var following []shared.Event
	switch {
	case e.Planned != nil:
		following = r.rounds.begin(&r.result)
	case e.Section != nil:
		following = r.rounds.add(e.Section)
	default:
		return
	}
	for _, e := range following {
		if r.emit(e); e.Shown != nil {
			r.session.ShowRound(e.Shown.Round)
		}
	}
	r.pace.nextSection(now)
	if r.rounds.number > max(round, 1) { // the sections of a short round may all fall between two heartbeats
		r.pace.nextRound(now)
		r.advance(r.rounds.announced[0].Name, 0, now)
	}
}

// advance takes what a rank says of its section, and reports the progress if that is due.
func (r *Run) advance(section string, done float64, now time.Time) {
	if progress, due := r.pace.update(&r.rounds.current.Plan, section, done, now); due {
		r.emit(shared.Event{Progress: &progress})
	}
}
