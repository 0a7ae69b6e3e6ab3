package shared

import (
	"time"
)

// FormatVersion is the version of the JSON form of [Result].
const FormatVersion = 1

// IDPattern is the regular expression of a run's ID.
const IDPattern = "[a-z2-7]{26}"

// Status says where a run stands.
type Status string

// A run is queued, then running, and ends in one of the other four.
const (
	Queued  Status = "queued"
	Running Status = "running"
	// Finished means that every section ran, whatever its verdict.
	Finished Status = "finished"
	// Aborted means that an error, such as the death of a rank, stopped the run.
	Aborted   Status = "aborted"
	Cancelled Status = "cancelled"
	// Interrupted means that the process that owned the run vanished.
	Interrupted Status = "interrupted"
)

// Statuses returns the names of all six, in their order.
func Statuses() []string {
	return []string{string(Queued), string(Running), string(Finished), string(Aborted), string(Cancelled), string(Interrupted)}
}

// Ended reports whether a run with this status is over.
func (s Status) Ended() bool { return s != "" && s != Queued && s != Running }

// Result is the state of a run: its events so far, folded by [Result.Apply].
type Result struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	// Seq is the sequence number of the last event applied.
	Seq     int       `json:"seq"`
	Spec    Spec      `json:"spec"`
	Status  Status    `json:"status"`
	Verdict Verdict   `json:"verdict,omitempty"`
	Error   string    `json:"error,omitempty"`
	Created time.Time `json:"created"`
	Started time.Time `json:"started,omitzero"`
	Ended   time.Time `json:"ended,omitzero"`
	System  System    `json:"system"`
	Label   Label     `json:"label,omitzero"`
	// Origin is nil for a run that was made with this store.
	Origin *Origin `json:"origin,omitempty"`
	// Route says how the ranks were started, and Nodes on which hosts, in the order of their first ranks.
	Route string `json:"route,omitempty"`
	Nodes []Node `json:"nodes,omitempty"`
	// Awaited counts the hosts that a run waits for, until all have joined.
	Awaited int `json:"awaited,omitempty"`
	// Judgement is nil without --expect and --baseline. It is that of the sections shown.
	Judgement *Judgement `json:"judgement,omitempty"`
	// Rounds is the history of a run with a duration. Its sections are those of ShownRound, or of the first round if that is 0.
	Rounds     []Rounds `json:"rounds,omitempty"`
	ShownRound int      `json:"shownRound,omitempty"`
	Plan
	Progress Progress `json:"progress,omitzero"`
	Sensors  *Sensors `json:"sensors,omitempty"`
	// PerWatt sets scores against the power that was measured or entered. [Result.Apply] derives it.
	PerWatt []Figure `json:"perWatt,omitempty"`
	// Profiles holds the latest profile of each rank that has sent one, by rising rank.
	Profiles []Profile `json:"profiles,omitempty"`
	// Trace is set once the run's trace is in the store.
	Trace *TraceSummary `json:"trace,omitempty"`
}

// Progress says how far a running job is.
type Progress struct {
	Section string `json:"section"`
	// SectionDone and Done are the finished shares of that section and of the run.
	SectionDone float64 `json:"sectionDone"`
	Done        float64 `json:"done"`
	SecondsLeft float64 `json:"secondsLeft"`
}
