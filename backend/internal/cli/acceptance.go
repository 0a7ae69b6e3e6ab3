package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/flopdeck/flopdeck/backend/internal/accept"
	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

// acceptanceFlags say what a run must reach and for how long, and where CI reads the answer.
type acceptanceFlags struct {
	expect                     []string
	baseline, tolerance, junit string
	duration                   time.Duration
}

func (f *acceptanceFlags) add(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.expect, "expect", nil, "exit 1 unless a Summary key or a figure meets a `BOUND`, such as 'HPL_Tflops>=0.5' or 'HPL >= 500 GFlop/s'; may be repeated")
	flags.StringVar(&f.baseline, "baseline", "", "repeat the work of a `BASELINE`, given by its saved name, a run's ID, a file or a link, and exit 1 if a score falls short of it")
	flags.StringVar(&f.tolerance, "tolerance", "10%", "let a score be `PERCENT` worse than the baseline's")
	flags.DurationVar(&f.duration, "duration", 0, "burn in: repeat the run in rounds for a `TIME`, such as 30m or 48h, and judge every round")
	flags.StringVar(&f.junit, "junit", "", "also write the report as JUnit XML to `FILE`")
}

// check refuses what is wrong with the flags themselves, and returns the expectations.
func (f *acceptanceFlags) check(given func(flag string) bool) (criteria accept.Criteria, err error) {
	switch {
	case given("duration") && f.duration <= 0:
		return criteria, errors.New("--duration must be above 0, such as 30m")
	case given("tolerance") && !given("baseline"):
		return criteria, errors.New("--tolerance needs --baseline")
	}
	for _, text := range f.expect {
		e, err := accept.Parse(text)
		if err != nil {
			return criteria, err
		}
		criteria.Expectations = append(criteria.Expectations, e)
	}
	if given("junit") {
		if err := probeWriting(f.junit); err != nil {
			return criteria, fmt.Errorf("--junit: %w", err)
		}
	}
	return criteria, nil
}

// probeWriting finds out whether a file can be written, and leaves it as it was.
func probeWriting(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		defer os.Remove(path)
	} else if errors.Is(err, fs.ErrExist) {
		file, err = os.OpenFile(path, os.O_WRONLY, 0)
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// findBaseline looks among the saved names first, and then where --like does.
func (f *acceptanceFlags) findBaseline(ctx context.Context, s *store.Store) (*model, *accept.Baseline, error) {
	tolerance, err := accept.ParseTolerance(f.tolerance)
	if err != nil {
		return nil, nil, usage(err)
	}
	saved, err := s.Baselines(ctx)
	if err != nil {
		return nil, nil, err
	}
	m, baseline := &model{flag: "baseline", name: f.baseline}, &accept.Baseline{Tolerance: tolerance}
	if i := slices.IndexFunc(saved, func(b store.Baseline) bool { return b.Name == f.baseline }); i >= 0 {
		baseline.Name = f.baseline
		m.result, err = s.Result(ctx, saved[i].Run.ID)
	} else if m, err = findModel(ctx, s, m.flag, m.name); errors.Is(err, errNoModel) {
		err = usage(fmt.Errorf("--baseline %q is no saved baseline, no run in this store and no file; %s", f.baseline, nearestBaseline(f.baseline, saved)))
	}
	if err != nil {
		return nil, nil, err
	}
	if err := accept.Eligible(m.result); err != nil {
		return nil, nil, usage(fmt.Errorf("--baseline %s: %w", f.baseline, err))
	}
	baseline.Result = m.result
	return m, baseline, nil
}

func nearestBaseline(name string, saved []store.Baseline) string {
	if len(saved) == 0 {
		return howToSaveBaseline
	}
	return choicesFor(name, baselineNames(saved))
}

func (f *acceptanceFlags) saveJUnit(r *shared.Result) error {
	if f.junit == "" {
		return nil
	}
	var xml bytes.Buffer
	if err := report.WriteJUnit(&xml, r); err != nil {
		return err
	}
	return os.WriteFile(f.junit, xml.Bytes(), 0o666)
}
