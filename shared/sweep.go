package shared

import "slices"

// MostPoints is the most runs that one sweep may have.
const MostPoints = 32

// SweepSection names the one section of a sweep's result.
const SweepSection = "Sweep"

// Sweep turns a spec into several runs, one for each value of a setting.
type Sweep struct {
	// Over is one of [Suite.Sweepable].
	Over string `json:"over"`
	// Values is a list as typed, such as 1,2,6 or 1..16.
	Values string `json:"values"`
	// Weak has the problem grow with the ranks or threads, in place of holding it fixed.
	Weak bool `json:"weak,omitempty"`
	// Figure is the key of the score to plot, if not the first headline.
	Figure string `json:"figure,omitempty"`
}

// The settings over which a sweep shows scaling.
const (
	OverRanks   = "ranks"
	OverThreads = "threads"
)

// Sweepable returns the settings that a sweep of the suite can vary: those of every run, and then its own.
func (s Suite) Sweepable() []Option {
	return append([]Option{
		{Name: OverRanks, Label: "Ranks"}, {Name: OverThreads, Label: "Threads"},
		{Name: "transport", Label: "Transport"}, {Name: "kernel", Label: "Kernel"}, {Name: "link", Label: "Emulated link"},
	}, s.Options...)
}

// Setting returns the name of what is swept, or "" for no sweep.
func (s *Sweep) Setting() string {
	if s == nil {
		return ""
	}
	return s.Over
}

// words returns the flags that ask for the sweep.
func (s *Sweep) words() []string {
	words := []string{"--over", shellWord(s.Over + "=" + s.Values)}
	if s.Weak {
		words = append(words, "--weak")
	}
	if s.Figure != "" {
		words = append(words, "--figure", shellWord(s.Figure))
	}
	return words
}

// points returns the IDs of the runs that a sweep has started.
func (r *Result) points() (ids []string) {
	s := r.Section(SweepSection)
	if s == nil || len(s.Tables) == 0 {
		return nil
	}
	t := &s.Tables[0]
	at := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Runs })
	for _, c := range t.Cases[:min(len(t.Cases), MostPoints)] {
		if at >= 0 && at < len(c.Values) && !c.Values[at].IsZero() {
			ids = append(ids, clip(c.Values[at].String()))
		}
	}
	return ids
}
