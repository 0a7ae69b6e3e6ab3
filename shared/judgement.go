package shared

import (
	"fmt"
	"slices"
	"strings"
)

// Acceptance says whether something reached what --expect or --baseline asked of it. It is empty while that is open.
// Unlike a failed [Verdict], falling short leaves a score a score.
type Acceptance string

// The outcomes of a judgement.
const (
	Met   Acceptance = "met"
	Short Acceptance = "short"
)

// Judgement holds a run's sections against its expectations and its baseline.
type Judgement struct {
	// Baseline is its name, if it was saved under one. An ID or a link would give the run away to every reader of this one.
	Baseline string `json:"baseline,omitempty"`
	// Tolerance is the share by which a score may be worse than the baseline's.
	Tolerance float64 `json:"tolerance,omitempty"`
	// Differences name what the baseline's work had otherwise.
	Differences []string  `json:"differences,omitempty"`
	Findings    []Finding `json:"findings"`
}

// Finding is one figure held against one bound.
type Finding struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	Unit  string `json:"unit,omitempty"`
	// Operator is one of >=, <=, >, < and =. It has Value on its left, and Bound on its right.
	Operator string `json:"operator"`
	Bound    Value  `json:"bound"`
	// Baseline is the score that Bound follows from. It is absent in an expectation.
	Baseline Value `json:"baseline,omitzero"`
	// Value is absent until it is measured, and if its check failed.
	Value       Value      `json:"value"`
	CheckFailed bool       `json:"checkFailed,omitempty"`
	Acceptance  Acceptance `json:"acceptance,omitempty"`
}

// quantity has the digits of HPCC's Summary.
func (f Finding) quantity(v Value) string { return strings.TrimSpace(v.Digits(6) + " " + f.Unit) }

// Wanted returns the bound as people read it, such as ">= 90 GFlop/s".
func (f Finding) Wanted() string { return f.Operator + " " + f.quantity(f.Bound) }

// Source says where the bound comes from.
func (f Finding) Source() string {
	if f.Baseline.IsZero() {
		return "expectation"
	}
	return "baseline " + f.quantity(f.Baseline)
}

// Measured returns the value as people read it, or why there is none.
func (f Finding) Measured() string {
	switch {
	case f.CheckFailed:
		return "failed its check"
	case f.Value.IsZero():
		return "not measured"
	case f.Baseline.Float() > 0:
		return fmt.Sprintf("%s (%+.1f%%)", f.quantity(f.Value), 100*(f.Value.Float()/f.Baseline.Float()-1))
	}
	return f.quantity(f.Value)
}

// String returns the finding as one printable line.
func (f Finding) String() string {
	return Printable(fmt.Sprintf("%s: %s, wanted %s (%s)", f.Key, f.Measured(), f.Wanted(), f.Source()))
}

// Shortfalls returns the findings that fell short. A nil judgement has none.
func (j *Judgement) Shortfalls() []Finding {
	if j == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(j.Findings), func(f Finding) bool { return f.Acceptance != Short })
}

// Remarks returns the sentences that go with the findings.
func (j *Judgement) Remarks() (remarks []string) {
	if slices.ContainsFunc(j.Findings, func(f Finding) bool { return !f.Baseline.IsZero() }) {
		remarks = append(remarks, fmt.Sprintf("A score may be %.4g%% worse than that of the %s.", 100*j.Tolerance, strings.TrimSpace("baseline "+j.Baseline)))
	}
	if len(j.Differences) > 0 {
		remarks = append(remarks, j.Warning())
	}
	return remarks
}

// Warning puts the differences in a sentence.
func (j *Judgement) Warning() string {
	return "The baseline did other work, so its scores may not be comparable: " + strings.Join(j.Differences, "; ") + "."
}

// Acceptance is short as soon as anything has fallen short in any round, and met once the run has finished without that.
func (r *Result) Acceptance() Acceptance {
	switch {
	case r.Judgement == nil:
		return ""
	case slices.ContainsFunc(r.Judgement.Findings, func(f Finding) bool { return f.Acceptance == Short }) || r.AllRounds().Short > 0:
		return Short
	case r.Status == Finished:
		return Met
	}
	return ""
}
