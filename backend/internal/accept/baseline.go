package accept

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/compare"
)

// Baseline is a good run that others must come near.
type Baseline struct {
	Result *shared.Result
	// Name is empty unless the run was saved under one.
	Name string
	// Tolerance is the share by which a score may be worse.
	Tolerance float64
}

// Eligible returns why a run cannot be a baseline, or nil.
func Eligible(r *shared.Result) error {
	const rule = "; only a finished run whose checks passed can be a baseline"
	switch {
	case r.Status != shared.Finished:
		return fmt.Errorf("the run is %s%s", shared.Printable(string(r.Status)), rule)
	case r.Verdict == shared.Failed:
		return errors.New("the run failed a check" + rule)
	case r.Verdict != shared.Passed:
		return errors.New("the run's results were not checked" + rule)
	}
	return nil
}

// ParseTolerance reads a percentage, and returns it as a share. Without its sign, 0.1 could mean either.
func ParseTolerance(text string) (float64, error) {
	number, marked := strings.CutSuffix(strings.TrimSpace(text), "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if inRange := percent >= 0 && percent < 100; err != nil || !inRange || !marked && percent > 0 && percent < 1 {
		return 0, fmt.Errorf("--tolerance must be a percentage from 0 to below 100, such as 10%% or 0.5%%, not %q", text)
	}
	return percent / 100, nil
}

// unsteady finds the scores that move by more than any useful tolerance on a healthy machine:
// the extremes over pairs, which one interruption sets, and a message size, which can only double or halve.
var unsteady = regexp.MustCompile(`^(Min|Max)PingPong|^IMB_.*_HalfSize`)

// findings returns a bound for each score that the baseline and a planned run both have.
func (b *Baseline) findings(planned *shared.Result) ([]shared.Finding, error) {
	// A comparison matches scores across transports and tools under keys of its own.
	// So each planned score gets its number for a value, by which it is known again.
	var scores []shared.Figure
	numbered := shared.Result{Spec: planned.Spec, Plan: planned.Plan}
	numbered.Sections = slices.Clone(numbered.Sections)
	for i := range numbered.Sections {
		s := &numbered.Sections[i]
		s.Figures = slices.DeleteFunc(slices.Clone(s.Figures), func(f shared.Figure) bool { return f.Better == "" || f.Detail || unsteady.MatchString(f.Key) })
		for j := range s.Figures {
			scores = append(scores, s.Figures[j])
			s.Figures[j].Value = shared.Int(len(scores))
		}
	}
	var findings []shared.Finding
	for _, group := range compare.New([]*shared.Result{b.Result, &numbered}, 0).Groups {
		for _, score := range group.Scores {
			if base, n := score.Measured[0].Value, score.Measured[1].Value.Int(); base.Float() >= 0 && n >= 1 && n <= len(scores) {
				findings = append(findings, b.finding(scores[n-1], base))
			}
		}
	}
	if findings == nil {
		return nil, fmt.Errorf("the baseline, a run of %s, has no score in common with this run of %s", shared.Printable(b.Result.Spec.Suite), planned.Spec.Suite)
	}
	return findings, nil
}

func (b *Baseline) finding(f shared.Figure, base shared.Value) shared.Finding {
	operator, factor := ">=", 1-b.Tolerance
	if f.Better == shared.Lower {
		operator, factor = "<=", 1+b.Tolerance
	}
	return shared.Finding{Key: f.Key, Label: f.Label, Unit: f.Unit, Operator: operator, Bound: shared.Real(factor * base.Float()), Baseline: base}
}

// differences names the ranks, hosts and sizes in which a run differs from the baseline, as far as it states them yet.
func (b *Baseline) differences(r *shared.Result) (all []string) {
	for _, p := range compare.New([]*shared.Result{b.Result, r}, 0).Parameters {
		if p.Work {
			all = append(all, fmt.Sprintf("%s %s here, %s there", p.Label, p.Values[1], p.Values[0]))
		}
	}
	return all
}
