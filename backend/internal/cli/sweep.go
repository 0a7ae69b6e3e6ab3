package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/backend/internal/runner"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/backend/internal/sweep"
	"github.com/flopdeck/flopdeck/shared"
)

const sweepHelp = `Run a suite once for each value of one setting, and plot its score against that. Over ranks or threads it also shows speed-up, efficiency and a fitted Amdahl curve. Each point is a run of its own, and every value is checked first.

NAME is ranks, threads, transport, kernel, size, block, or any flag of the suite. VALUES is a list of up to %d, in which 1..16 stands for 1,2,4,8,16. Put semicolons between values that hold commas.`

// These have no meaning for several runs.
var (
	singleRunFlags   = []string{"like", "baseline", "tolerance", "duration", "junit"}
	singleRunFormats = []string{"junit", ipmXMLFormat, hplDatFormat, report.Perfetto}
)

// sweepCommand is like "run", with three more flags.
func (a *app) sweepCommand() *cobra.Command {
	cmd := a.withSuites(&cobra.Command{
		Use: "sweep SUITE --over NAME=VALUES", Short: "Run a suite for several ranks, sizes or other values, and plot its scaling",
		Long: fmt.Sprintf(sweepHelp, shared.MostPoints),
		Example: `  flopdeck sweep hpl --n 4000 --over ranks=1..8
  flopdeck sweep gemm --over ranks=1,2,4 --weak
  flopdeck sweep imb PingPong --over transport=shm,tcp,nats`,
	}, singleRunFormats...)
	for _, suite := range cmd.Commands() {
		suite.Example = "" // those are of run
		if f := suite.Flags().Lookup(writeInputFlag); f != nil {
			f.Hidden = true
		}
	}
	flags := cmd.PersistentFlags()
	flags.StringArray("over", nil, "vary one setting, given as `NAME=VALUES`")
	flags.Bool("weak", false, "over ranks or threads, grow the problem with them in place of holding it fixed")
	flags.String("figure", "", "plot the score with this `KEY` or label (default the first headline)")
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
	case slices.Contains(singleRunFormats, format.Name):
		return nil, fmt.Errorf("--format %s is for a single run; flopdeck show prints it for a point of the sweep", format.Name)
	}
	name, values, _ := strings.Cut(over[0], "=")
	weak, _ := flags.GetBool("weak")
	return &shared.Sweep{Over: strings.TrimSpace(name), Values: values, Weak: weak, Figure: cmd.Flag("figure").Value.String()}, nil
}

func (a *app) sweep(r *request) (err error) {
	if r.spec.Sweep, err = sweepOf(r.cmd, r.spec.Suite, r.format); err != nil {
		return usage(err)
	}
	ctx := r.cmd.Context()
	return a.withOpened(ctx, store.OpenToRun, func(s *store.Store) error {
		w, err := runner.SubmitSweep(ctx, s, r.spec, runner.Hosts{Route: r.session.Route, Say: r.session.Say}, r.criteria)
		if isRefusal(err) {
			return usage(err)
		} else if err != nil {
			return err
		}
		link := a.linkToRun(ctx, s, w)
		view := sweepView{progressView: newProgressView(os.Stderr, w.ID(), link), sweep: w.Sweep}
		w.Passed = view.passed
		result, storeErr := w.Execute(ctx, view.update)
		if view.close(); w.Refused() {
			return usage(errors.New(result.Error))
		}
		writeErr := r.format.Write(r.cmd.OutOrStdout(), withoutNames(result, r.anonymous))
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
