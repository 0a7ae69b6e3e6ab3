package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/accept"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/backend/internal/runner"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/backend/internal/sweep"
	"github.com/flopdeck/flopdeck/shared"
)

const sweepHelp = `Run a suite once for each value of one setting, and plot its score against that. Over ranks or threads it also
shows speed-up, efficiency and a fitted Amdahl curve. Each point is a run of its own, and every value is checked first.

NAME is ranks, threads, transport, kernel, size, block, or any flag of the suite. VALUES is a list of up to %d, in which
1..16 stands for 1,2,4,8,16. Put semicolons between values that hold commas.`

// singleRunFlags have no meaning for several runs.
var singleRunFlags = []string{"like", "baseline", "tolerance", "duration", "junit"}

// sweepCommand is a "run" of its own with three more flags, and so has all suites and their flags.
func (a *app) sweepCommand() *cobra.Command {
	cmd := a.runCommand()
	cmd.Use, cmd.Short = "sweep SUITE --over NAME=VALUES", "Run a suite for several ranks, sizes or other values, and plot its scaling"
	cmd.Long = fmt.Sprintf(sweepHelp, shared.MostPoints)
	cmd.Example = "  flopdeck sweep hpl --n 4000 --over ranks=1..8\n  flopdeck sweep gemm --over ranks=1,2,4 --weak\n  flopdeck sweep imb PingPong --over transport=shm,tcp,nats"
	flags := cmd.PersistentFlags()
	flags.StringArray("over", nil, "the setting to vary and its values, as `NAME=VALUES`")
	flags.Bool("weak", false, "over ranks or threads, grow the problem with them in place of holding it fixed")
	flags.String("figure", "", "`KEY` or label of the score to plot (default the first headline)")
	for _, name := range singleRunFlags {
		flags.Lookup(name).Hidden = true
	}
	return cmd
}

func isSweep(cmd *cobra.Command) bool { return cmd.Flag("over") != nil }

// sweepOf returns the sweep that the flags ask for.
func sweepOf(cmd *cobra.Command, suite string, format report.Format) (*shared.Sweep, error) {
	flags := cmd.Flags()
	for _, name := range append([]string{writeInputFlag}, singleRunFlags...) {
		if flags.Changed(name) {
			return nil, fmt.Errorf("--%s is for a single run, and cannot go with a sweep", name)
		}
	}
	over, _ := flags.GetStringArray("over")
	switch {
	case suite == "":
		return nil, errors.New("name the suite to sweep, as in: flopdeck sweep hpl --over ranks=1,2,4")
	case len(over) != 1 || !strings.Contains(over[0], "="):
		return nil, errors.New("a sweep needs one --over NAME=VALUES, such as --over ranks=1,2,4")
	case slices.Contains([]string{"junit", "ipm-xml", hplDatFormat, report.Perfetto}, format.Name):
		return nil, fmt.Errorf("--format %s is for a single run; flopdeck show prints it for a point of the sweep", format.Name)
	}
	name, values, _ := strings.Cut(over[0], "=")
	weak, _ := flags.GetBool("weak")
	return &shared.Sweep{Over: strings.TrimSpace(name), Values: values, Weak: weak, Figure: cmd.Flag("figure").Value.String()}, nil
}

func (a *app) sweep(cmd *cobra.Command, session *launch.Session, flags runFlags, spec shared.Spec, criteria accept.Criteria, format report.Format) (err error) {
	if spec.Sweep, err = sweepOf(cmd, spec.Suite, format); err != nil {
		return usage(err)
	}
	ctx := cmd.Context()
	return a.withOpened(ctx, store.OpenToRun, func(s *store.Store) error {
		w, err := runner.SubmitSweep(ctx, s, spec, runner.Hosts{Route: session.Route, Say: session.Say}, criteria)
		if _, refused := errors.AsType[runner.RefusedError](err); refused {
			return usage(err)
		} else if err != nil {
			return err
		}
		link := a.linkTo(ctx, s, w.ID())
		if err := w.Unstored(); err != nil {
			link = fmt.Sprintf("Keep its report: the store has no room for it (%v).", err)
		}
		view := sweepView{progressView: newProgressView(os.Stderr, w.ID(), link), sweep: w.Sweep}
		w.Passed = view.passed
		result, storeErr := w.Execute(ctx, view.update)
		if view.close(); w.Refused() {
			return usage(errors.New(result.Error))
		}
		writeErr := format.Write(cmd.OutOrStdout(), withoutNames(result, flags.anonymous))
		view.printf("%s\n", link)
		return errors.Join(sweepOutcome(w.Sweep, result), storeErr, writeErr)
	})
}

// sweepOutcome is [outcome] for a sweep. A point that failed counts even if the sweep was cancelled later.
func sweepOutcome(s *sweep.Sweep, r *shared.Result) error {
	var failures []error
	for i := range s.Points {
		p := &s.Points[i]
		err := p.Refusal
		if p.Result != nil && (p.Failed() || p.Result.Status == shared.Finished) {
			err = outcome(p.Result)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("at %s: %w", s.Name(p), err))
		}
	}
	switch {
	case failures != nil:
		return exitError{statusFailed, errors.Join(failures...)}
	case r.Status == shared.Cancelled:
		return exitError{statusInterrupted, errors.New("the sweep was cancelled; its finished points are kept")}
	}
	return outcome(r)
}

// sweepView gives a line to each point, where that of a run gives one to each section.
type sweepView struct {
	*progressView
	sweep     *sweep.Sweep
	announced bool
}

func (v *sweepView) update(r *shared.Result, e shared.Event) {
	switch {
	case e.Planned != nil && !v.announced:
		v.announced = true
		v.printf("%d points of %s over %s.\n", len(v.sweep.Points), r.Spec.Suite, r.Spec.Sweep.Over)
		for _, note := range r.Notes {
			v.printf("%s\n", note)
		}
		if v.terminal {
			v.startBars(r.Length())
		}
	case e.Progress != nil:
		v.progressView.update(r, e)
	}
}

func (v *sweepView) passed(p *sweep.Point) {
	var id string
	if p.Result != nil {
		id = "run " + p.Result.ID
	}
	v.printf("  %-24s %-40s %s\n", v.sweep.Name(p), v.sweep.Score(p), id)
}
