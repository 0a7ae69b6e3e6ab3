package shared

import (
	"maps"
	"slices"
	"strconv"
	"time"
)

// Event is one change to a run. Exactly one of the fields after Time is set.
//
// Seq rises within a run. It has gaps, because some events replace earlier ones: see [Event.Slot].
type Event struct {
	Seq  int       `json:"seq"`
	Time time.Time `json:"time"`

	Created *Creation `json:"created,omitempty"`
	// Imported opens and ends a run that was measured elsewhere. Its profiles follow.
	Imported *Result  `json:"imported,omitempty"`
	Routed   *Routing `json:"routed,omitempty"`
	// Started means that the run has left the queue.
	Started  bool      `json:"started,omitempty"`
	Joined   *Joining  `json:"joined,omitempty"`
	Planned  *Plan     `json:"planned,omitempty"`
	Progress *Progress `json:"progress,omitempty"`
	Cases    *NewCases `json:"cases,omitempty"`
	Section  *Section  `json:"section,omitempty"`
	Profile  *Profile  `json:"profile,omitempty"`
	Ended    *Ending   `json:"ended,omitempty"`
	// Traced says that the trace has been stored.
	Traced *TraceSummary `json:"traced,omitempty"`
	// Sensed replaces the record of the sensors.
	Sensed *Sensors `json:"sensed,omitempty"`
	// Entered replaces the owner's entries in System Information.
	Entered map[string]string `json:"entered,omitzero"`
	// Labelled replaces the title, the tags and the note.
	Labelled *Label `json:"labelled,omitempty"`
	// Judged replaces the judgement. Rounds and Shown come only in a run with a duration.
	Judged *Judgement  `json:"judged,omitempty"`
	Rounds *RoundsRow  `json:"rounds,omitempty"`
	Shown  *ShownRound `json:"shown,omitempty"`
}

// Slot names what an event states anew, so that it makes the last one with that name needless.
// It is empty for the events that add something.
func (e Event) Slot() string {
	switch {
	case e.Progress != nil:
		return "progress"
	case e.Sensed != nil:
		return "sensors"
	case e.Labelled != nil:
		return "label"
	case e.Judged != nil:
		return "judgement"
	case e.Rounds != nil:
		return "rounds " + strconv.Itoa(e.Rounds.Index)
	case e.Shown != nil:
		return "shown"
	case e.Profile != nil:
		return "profile " + strconv.Itoa(e.Profile.Rank)
	}
	return ""
}

// Creation opens a run.
type Creation struct {
	ID     string `json:"id"`
	Spec   Spec   `json:"spec"`
	System System `json:"system"`
}

// NewCases adds rows to a table of a section that is still running.
type NewCases struct {
	Section string `json:"section"`
	Table   string `json:"table"`
	Cases   []Case `json:"cases"`
}

// Ending closes a run.
type Ending struct {
	Status Status `json:"status"`
	Error  string `json:"error,omitempty"`
}

// Apply folds e into the result, and leaves e as it is.
// An event that has a sequence number and was applied before is ignored.
func (r *Result) Apply(e Event) {
	if e.Seq != 0 && e.Seq <= r.Seq {
		return
	}
	r.Seq = max(r.Seq, e.Seq)
	switch {
	case e.Created != nil:
		r.Version, r.Status, r.Created = FormatVersion, Queued, e.Time
		r.ID, r.Spec, r.System = e.Created.ID, e.Created.Spec, e.Created.System
	case e.Imported != nil:
		*r = *e.Imported
		r.Seq, r.Profiles = e.Seq, slices.Clone(r.Profiles)
	case e.Labelled != nil:
		r.Label = *e.Labelled
	case e.Judged != nil:
		r.Judgement = e.Judged
	case e.Rounds != nil:
		r.addRounds(e.Rounds.Rounds)
	case e.Shown != nil:
		r.showRound(e.Shown)
		r.sense(r.Sensors)
	case e.Started:
		r.Status, r.Started = Running, e.Time
	case e.Routed != nil:
		r.Route, r.Awaited = e.Routed.Route, e.Routed.Hosts
	case e.Joined != nil:
		r.join(e.Joined)
	case e.Planned != nil:
		r.Plan = *e.Planned
		r.Sections = slices.Clone(r.Sections)
	case e.Progress != nil:
		r.Progress = *e.Progress
	case e.Cases != nil:
		r.addCases(e.Cases)
	case e.Section != nil:
		if s := r.Section(e.Section.Name); s != nil {
			*s = *e.Section
			r.Verdict = r.Verdict.And(s.Verdict)
		}
	case e.Profile != nil:
		if i, found := slices.BinarySearchFunc(r.Profiles, e.Profile.Rank, func(p Profile, rank int) int { return p.Rank - rank }); found {
			r.Profiles[i] = *e.Profile
		} else {
			r.Profiles = slices.Insert(r.Profiles, i, *e.Profile)
		}
	case e.Traced != nil:
		r.Trace = e.Traced
	case e.Ended != nil:
		r.Status, r.Error, r.Ended, r.Progress = e.Ended.Status, e.Ended.Error, e.Time, Progress{}
	case e.Entered != nil:
		r.System.Entered = maps.Clone(e.Entered)
	case e.Sensed != nil:
		r.sense(e.Sensed)
	}
	if e.Section != nil || e.Shown != nil || e.Sensed != nil || e.Entered != nil || e.Imported != nil {
		r.PerWatt, _ = r.perWatt()
	}
}

func (r *Result) addCases(added *NewCases) {
	s := r.Section(added.Section)
	if s == nil || s.Done() {
		return
	}
	s.Tables = slices.Clone(s.Tables) // the plan's event still holds the old ones
	if t := s.Table(added.Table); t != nil {
		t.Cases = append(t.Cases, added.Cases...)
	}
}
