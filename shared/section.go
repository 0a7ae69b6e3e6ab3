package shared

import (
	"slices"
	"time"
)

// Verdict is the outcome of a check. It is empty where nothing has been or needs to be checked.
type Verdict string

// The verdicts. Unchecked means that the input turned the check off.
const (
	Passed    Verdict = "passed"
	Unchecked Verdict = "unchecked"
	Failed    Verdict = "failed"
)

// And returns the worse of two verdicts.
func (v Verdict) And(other Verdict) Verdict {
	order := []Verdict{"", Passed, Unchecked, Failed}
	return order[max(0, slices.Index(order, v), slices.Index(order, other))]
}

// Caveat is a reason to read a figure with care.
type Caveat struct {
	Label string `json:"label"`
	About string `json:"about"`
}

// Section is one step of a run, such as StarDGEMM. It is announced with absent values,
// and replaced when it is done.
type Section struct {
	Name string `json:"name"`
	// Expected is the planned duration in seconds.
	Expected float64   `json:"expected"`
	Started  time.Time `json:"started,omitzero"`
	Finished time.Time `json:"finished,omitzero"`
	Verdict  Verdict   `json:"verdict,omitempty"`
	Figures  []Figure  `json:"figures,omitempty"`
	Tables   []Table   `json:"tables,omitempty"`
}

// Done reports whether the section ran to its end.
func (s *Section) Done() bool { return !s.Finished.IsZero() }

// Figure returns the figure with the given key, or nil.
func (s *Section) Figure(key string) *Figure {
	for i := range s.Figures {
		if s.Figures[i].Key == key {
			return &s.Figures[i]
		}
	}
	return nil
}

// Value returns the value of the figure with the given key, which is absent if there is none.
func (s *Section) Value(key string) Value {
	if f := s.Figure(key); f != nil {
		return f.Value
	}
	return Value{}
}

// Table returns the table with the given key, or nil.
func (s *Section) Table(key string) *Table {
	for i := range s.Tables {
		if s.Tables[i].Key == key {
			return &s.Tables[i]
		}
	}
	return nil
}

// Direction says which way a score improves.
type Direction string

// The directions.
const (
	Higher Direction = "higher"
	Lower  Direction = "lower"
)

// Known reports whether d is one of the two. An imported figure may claim any.
func (d Direction) Known() bool { return d == Higher || d == Lower }

// Figure is one named value of a section. Where HPCC has a Summary key for it, that is its key.
type Figure struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	About string `json:"about"`
	// Group is the title of the [Group] that shows the figure.
	Group string `json:"group"`
	Value Value  `json:"value"`
	Unit  string `json:"unit,omitempty"`
	// Better is set on scores, as opposed to parameters and diagnostics.
	// Only a score has a verdict and caveats.
	Better   Direction `json:"better,omitempty"`
	Verdict  Verdict   `json:"verdict,omitempty"`
	Caveats  []Caveat  `json:"caveats,omitempty"`
	Headline bool      `json:"headline,omitempty"`
	// Detail marks a figure that pages show only on request.
	Detail bool `json:"detail,omitempty"`
	// PerRank holds each rank's own value, in the order of [Result.Ranks].
	PerRank []Value `json:"perRank,omitempty"`
	// Repeats is set on a score that was measured several times and did not fail. Value is then its median.
	Repeats *Repeats `json:"repeats,omitempty"`
}

// Group is a heading under which a page shows figures and tables.
type Group struct {
	Title string `json:"title"`
	About string `json:"about"`
	// Detail marks a group that holds no measurement.
	Detail bool `json:"detail,omitempty"`
}
