package shared

import (
	"slices"
	"time"
)

// FormatVersion is the version of the JSON form of [Result].
const FormatVersion = 1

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

// Plan is what the ranks settle before the first section runs.
type Plan struct {
	Ranks   []Rank  `json:"ranks,omitempty"`
	Runtime Runtime `json:"runtime,omitzero"`
	// BytesPerRank is the most data that any rank will hold, and Bytes the most that all will.
	BytesPerRank int `json:"bytesPerRank,omitempty"`
	Bytes        int `json:"bytes,omitempty"`
	// HPL is the input that HPL runs with, whether a file or a preset gave it.
	HPL *HPLInput `json:"hpl,omitempty"`
	// Notes say what of the request was skipped or changed, and why.
	Notes    []string  `json:"notes,omitempty"`
	Groups   []Group   `json:"groups,omitempty"`
	Sections []Section `json:"sections,omitempty"`
}

// Rank says where a rank ran.
type Rank struct {
	Host string `json:"host"`
	PID  int    `json:"pid"`
	// CPU is the logical CPU that the rank's first thread was pinned to, or -1.
	CPU int `json:"cpu"`
	// CPUs holds that of each of its threads. It is empty if they were not pinned.
	CPUs []int `json:"cpus,omitempty"`
}

// Progress says how far a running job is.
type Progress struct {
	Section string `json:"section"`
	// SectionDone and Done are the finished shares of that section and of the run.
	SectionDone float64 `json:"sectionDone"`
	Done        float64 `json:"done"`
	SecondsLeft float64 `json:"secondsLeft"`
}

// Expected returns the planned duration of the run in seconds.
func (p *Plan) Expected() (seconds float64) {
	for i := range p.Sections {
		seconds += p.Sections[i].Expected
	}
	return seconds
}

// Section returns the section with the given name, or nil.
func (p *Plan) Section(name string) *Section {
	for i := range p.Sections {
		if p.Sections[i].Name == name {
			return &p.Sections[i]
		}
	}
	return nil
}

// Figure returns the figure with the given key, or nil.
func (p *Plan) Figure(key string) *Figure {
	for i := range p.Sections {
		if f := p.Sections[i].Figure(key); f != nil {
			return f
		}
	}
	return nil
}

// Value returns the value of the figure with the given key, which is absent if there is none.
func (p *Plan) Value(key string) Value {
	if f := p.Figure(key); f != nil {
		return f.Value
	}
	return Value{}
}

// Figures returns the figures shown under a group, in the order of their sections.
func (p *Plan) Figures(group string) (figures []Figure) {
	for i := range p.Sections {
		for _, f := range p.Sections[i].Figures {
			if f.Group == group {
				figures = append(figures, f)
			}
		}
	}
	return figures
}

// Headlines returns the headline figures in the order of their groups.
func (p *Plan) Headlines() (figures []Figure) {
	for _, group := range p.Groups {
		for _, f := range p.Figures(group.Title) {
			if f.Headline {
				figures = append(figures, f)
			}
		}
	}
	return figures
}

// Caveats returns each caveat that any figure carries, once.
func (p *Plan) Caveats() (caveats []Caveat) {
	for i := range p.Sections {
		for _, f := range p.Sections[i].Figures {
			for _, caveat := range f.Caveats {
				if !slices.Contains(caveats, caveat) {
					caveats = append(caveats, caveat)
				}
			}
		}
	}
	return caveats
}
