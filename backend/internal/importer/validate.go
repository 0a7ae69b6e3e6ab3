package importer

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/flopdeck/flopdeck/backend/internal/importer/source"
	"github.com/flopdeck/flopdeck/shared"
)

// The bounds of an export lie far above what a run can have. They keep its page within what a server can render.
const (
	mostSections    = 10_000
	mostFigures     = 100_000
	mostColumns     = 200
	mostCharts      = 20
	mostGuides      = 20
	mostCurves      = 100
	mostCurveValues = 2000
	mostSensorRows  = 10_000
	longestName     = 1000
)

// validate refuses an export that no flopdeck can have written, so that no view has to doubt its shape.
func validate(r *shared.Result) error {
	switch {
	case !slices.Contains(shared.Statuses(), string(r.Status)):
		return fmt.Errorf("its status is %.40q", r.Status)
	case r.Spec.Suite == "":
		return errors.New("it names no suite")
	case r.Spec.Ranks < 0 || r.Spec.Ranks > source.MostRanks || r.Spec.Threads < 0 || r.Spec.Threads > source.MostRanks:
		return fmt.Errorf("it claims %d ranks of %d threads", r.Spec.Ranks, r.Spec.Threads)
	case max(len(r.Sections), len(r.Groups), len(r.Notes)) > mostSections:
		return fmt.Errorf("it has more than %d sections, groups or notes", mostSections)
	case len(r.Rounds) > mostSections || r.Judgement != nil && len(r.Judgement.Findings) > mostSections:
		return fmt.Errorf("it has more than %d rows of rounds, or findings", mostSections)
	case max(len(r.Spec.Suite), len(r.Spec.Transport), len(r.Spec.Preset), len(r.Spec.Sweep.Setting()), len(r.System.Host), len(r.System.CPU)) > longestName:
		return fmt.Errorf("the name of its suite, transport, preset, sweep, host or CPU is longer than %d bytes", longestName)
	}
	if _, err := r.Label.Tidy(); err != nil {
		return err
	}
	figures, titles := 0, map[string]bool{}
	for _, g := range r.Groups {
		if titles[g.Title] {
			return fmt.Errorf("it has the group %.40q twice", g.Title)
		}
		titles[g.Title] = true
	}
	for i := range r.Sections {
		s := &r.Sections[i]
		if figures += len(s.Figures) + len(s.Tables); figures > mostFigures {
			return fmt.Errorf("it has more than %d figures and tables", mostFigures)
		}
		if err := validateSection(s); err != nil {
			return fmt.Errorf("in section %.40q, %w", s.Name, err)
		}
	}
	if err := validateVerdicts(r); err != nil {
		return err
	}
	if err := validateSensors(r.Sensors); err != nil {
		return err
	}
	for i := range r.Profiles {
		if rank := r.Profiles[i].Rank; rank < 0 || rank >= r.Spec.Ranks || i > 0 && rank <= r.Profiles[i-1].Rank {
			return fmt.Errorf("the profile of rank %d is out of place among %d ranks", rank, r.Spec.Ranks)
		}
	}
	return nil
}

func validateSection(s *shared.Section) error {
	for _, f := range s.Figures {
		if s.Verdict == shared.Failed && f.Better != "" && !f.Value.IsZero() && f.Verdict == "" {
			return fmt.Errorf("the score %.40q lacks the verdict of its failed check", f.Key)
		}
	}
	for i := range s.Tables {
		t := &s.Tables[i]
		if len(t.Columns) > mostColumns || len(t.Charts) > mostCharts {
			return fmt.Errorf("the table %.40q has more than %d columns or %d charts", t.Key, mostColumns, mostCharts)
		}
		if slices.ContainsFunc(t.Charts, func(c shared.Chart) bool { return len(c.Guides)+len(c.Markers) > mostGuides }) {
			return fmt.Errorf("a chart of the table %.40q has more than %d guides and markers", t.Key, mostGuides)
		}
		for row, c := range t.Cases {
			if len(c.Values) != len(t.Columns) {
				return fmt.Errorf("row %d of the table %.40q has %d values for %d columns", row+1, t.Key, len(c.Values), len(t.Columns))
			}
		}
	}
	return nil
}

func validateSensors(s *shared.Sensors) error {
	switch {
	case s == nil:
	case len(s.Curves) > mostCurves || slices.ContainsFunc(s.Curves, func(c shared.Curve) bool { return len(c.Values) > mostCurveValues }):
		return fmt.Errorf("its sensors have more than %d curves, or one of more than %d values", mostCurves, mostCurveValues)
	case max(len(s.Hosts), len(s.Sections), len(s.Throttled), len(s.Missing)) > mostSensorRows:
		return fmt.Errorf("its sensors have more than %d hosts, sections, periods or gaps", mostSensorRows)
	}
	return nil
}

// validateVerdicts refuses one such as "Failed", under which a failed score would show as a score.
func validateVerdicts(r *shared.Result) error {
	all := map[shared.Verdict]bool{r.Verdict: true}
	for _, row := range r.Rounds {
		all[row.Verdict] = true
	}
	for i := range r.Sections {
		s := &r.Sections[i]
		all[s.Verdict] = true
		for _, f := range s.Figures {
			all[f.Verdict] = true
		}
		for _, t := range s.Tables {
			for _, c := range t.Cases {
				all[c.Verdict] = true
			}
		}
	}
	for _, v := range slices.Sorted(maps.Keys(all)) {
		if !slices.Contains([]shared.Verdict{"", shared.Passed, shared.Unchecked, shared.Failed}, v) {
			return fmt.Errorf("it has the verdict %.40q, which is none of passed, unchecked and failed", v)
		}
	}
	return nil
}
