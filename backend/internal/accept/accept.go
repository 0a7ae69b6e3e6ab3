// Package accept holds a run against what was asked of it: expectations, and the scores of a baseline.
package accept

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
)

// Criteria are what a run must reach. The zero value asks nothing.
type Criteria struct {
	Expectations []Expectation
	Baseline     *Baseline
}

// IsZero reports whether nothing is asked.
func (c Criteria) IsZero() bool { return len(c.Expectations) == 0 && c.Baseline == nil }

// Bind looks the criteria up among the figures that a plan announces, and returns a judgement that is still open.
// An error means that no run of the plan could be judged.
func (c Criteria) Bind(spec shared.Spec, plan shared.Plan) (*shared.Judgement, error) {
	planned, j := &shared.Result{Spec: spec, Plan: plan}, &shared.Judgement{}
	all := readings(planned)
	for _, e := range c.Expectations {
		var bound shared.Value
		f, err := lookUp(e.key, all, spec)
		if err == nil {
			bound, err = e.bound(f)
		}
		if err != nil {
			return nil, fmt.Errorf("--expect %q: %w", e, err)
		}
		if finding := (shared.Finding{Key: f.Key, Label: f.Label, Unit: f.Unit, Operator: e.operator, Bound: bound}); !slices.Contains(j.Findings, finding) {
			j.Findings = append(j.Findings, finding)
		}
	}
	if b := c.Baseline; b != nil {
		findings, err := b.findings(planned)
		if err != nil {
			return nil, err
		}
		j.Baseline, j.Tolerance, j.Findings = b.Name, b.Tolerance, append(j.Findings, findings...)
	}
	return j, nil
}

// Differences names what the baseline, if there is one, did otherwise than a run.
func (c Criteria) Differences(r *shared.Result) []string {
	if c.Baseline == nil {
		return nil
	}
	return c.Baseline.differences(r)
}

// Judge returns an open judgement with those findings decided whose sections are done.
func Judge(open shared.Judgement, r *shared.Result) *shared.Judgement {
	byKey := map[string]reading{}
	for _, f := range readings(r) {
		byKey[f.Key] = f
	}
	open.Findings = slices.Clone(open.Findings)
	for i := range open.Findings {
		finding := &open.Findings[i]
		switch f, planned := byKey[finding.Key]; {
		case !planned:
			finding.Acceptance = shared.Short
		case !f.done:
		case f.failed:
			finding.Acceptance, finding.CheckFailed = shared.Short, true
		case holds(f.Value, finding.Operator, finding.Bound):
			finding.Acceptance, finding.Value = shared.Met, f.Value
		default:
			finding.Acceptance, finding.Value = shared.Short, f.Value
		}
	}
	return &open
}

func holds(v shared.Value, operator string, bound shared.Value) bool {
	x, limit := v.Float(), bound.Float()
	switch {
	case !bound.IsNumber():
		return strings.EqualFold(v.String(), bound.String())
	case math.IsNaN(x) || math.IsInf(x, 0):
		return false
	}
	// A real is also equal to what the Summary prints for it, which has 6 digits, or 7 for a constant.
	printed := func(digits int) bool {
		rounded, _ := strconv.ParseFloat(v.Digits(digits), 64)
		return rounded == limit
	}
	return map[string]bool{">=": x >= limit, "<=": x <= limit, ">": x > limit, "<": x < limit, "=": x == limit || printed(6) || printed(7)}[operator]
}
