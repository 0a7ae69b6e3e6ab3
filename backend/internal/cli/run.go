package cli

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/accept"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/backend/internal/runner"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

func (a *app) runCommand() *cobra.Command {
	return a.withSuites(&cobra.Command{
		Use: "run [SUITE]", Short: "Run a suite of benchmarks, or all of them",
		Long: "Run a suite of benchmarks, or all of them. The report goes to standard output; progress, the run's ID and its link go to standard error. " +
			"Ctrl-C keeps the finished sections. Under srun or mpirun, the tasks are the ranks.",
		Example: `  flopdeck run
  flopdeck run hpl --preset full --tune --write-input HPL.dat
  flopdeck run hpcc --np 4 --input hpccinf.txt > hpccoutf.txt
  flopdeck run hpl --hosts 'node[01-16]' --duration 12h --expect 'HPL>=5 TFlop/s'
  flopdeck run --baseline rack-a --junit flopdeck.xml`,
	})
}

// request is a run as the command line asks for it.
type request struct {
	runFlags
	cmd      *cobra.Command
	session  *launch.Session
	spec     shared.Spec
	format   report.Format
	criteria accept.Criteria
}

// run runs a suite. If none is named, that is the one of --like or --baseline, or else all.
func (a *app) run(cmd *cobra.Command, flags runFlags, suite string) error {
	return a.withSession(cmd, flags.route, func(session *launch.Session) (err error) {
		r := &request{runFlags: flags, cmd: cmd, session: session}
		if r.format, err = flags.format.report(); err != nil {
			return err
		}
		if r.format.Name == report.Original {
			return usage(report.ErrNoOriginal)
		}
		if r.spec, err = flags.spec(cmd, suite); err != nil {
			return usage(err)
		}
		if r.criteria, err = flags.acceptance.check(cmd.Flags().Changed); err != nil {
			return usage(err)
		}
		if isSweep(cmd) {
			return a.sweep(r)
		}
		return a.withOpened(cmd.Context(), store.OpenToRun, func(s *store.Store) error { return a.runOnce(s, r) })
	})
}

// followModels takes over the work of the runs that --like and --baseline name, and returns those.
func (r *request) followModels(s *store.Store) (like, baseline *model, err error) {
	ctx, given := r.cmd.Context(), r.cmd.Flags().Changed
	if given("like") {
		if like, err = findModel(ctx, s, "like", r.like); err != nil {
			return nil, nil, err
		}
	}
	if given("baseline") {
		if baseline, r.criteria.Baseline, err = r.acceptance.findBaseline(ctx, s); err != nil {
			return nil, nil, err
		}
	}
	if repeated := cmp.Or(like, baseline); repeated != nil {
		if r.spec, err = repeated.spec(r.spec, given, r.session.Route); err != nil {
			return nil, nil, usage(err)
		}
	}
	return like, baseline, nil
}

func (a *app) runOnce(s *store.Store, r *request) error {
	like, baseline, err := r.followModels(s)
	if err != nil {
		return err
	}
	r.spec.Suite = cmp.Or(r.spec.Suite, shared.AllSuites)
	if err := checkRecording(r.format, r.spec); err != nil {
		return usage(err)
	}
	if err := checkHPLDat(r.cmd, r.format, r.spec); err != nil {
		return usage(err)
	}
	ctx := r.cmd.Context()
	run, err := runner.SubmitJudged(ctx, s, r.spec, r.session, r.criteria)
	switch repeated := cmp.Or(like, baseline); {
	case isRefusal(err) && repeated != nil:
		return usage(repeated.refusal(err, r.spec))
	case isRefusal(err):
		return usage(err)
	case err != nil:
		return err
	}
	view := newProgressView(os.Stderr, run.ID(), a.linkToRun(ctx, s, run))
	result, storeErr := run.Execute(ctx, view.update)
	if view.close(); run.Refused() {
		return usage(errors.New(result.Error))
	}
	a.sayCauseFirst(result)
	// The files come first, as a closed pipe ends the process.
	shown := withoutNames(result, r.anonymous)
	saveErr := errors.Join(saveHPLDat(r.cmd, result), r.acceptance.saveJUnit(shown))
	writeErr := withTrace(context.WithoutCancel(ctx), s, run.ID(), r.format).Write(r.cmd.OutOrStdout(), shown)
	view.conclude(result)
	if like != nil {
		writeErr = errors.Join(writeErr, a.compareWith(s, r, like, result))
	}
	return errors.Join(outcome(result), storeErr, writeErr, saveErr)
}
