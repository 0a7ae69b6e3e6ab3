package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flopdeck/flopdeck/backend/internal/hplinput"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/backend/internal/runner"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// runFlags are those of every suite.
type runFlags struct {
	shared.Spec
	format, input, like string
	anonymous           bool
	route               routeFlags
	acceptance          acceptanceFlags
}

func (a *app) runCommand() *cobra.Command {
	var flags runFlags
	catalog := ranks.Catalog(ranks.Capacity{})
	run := &cobra.Command{
		Use: "run [SUITE]", Short: "Run a suite of benchmarks, or all of them",
		Long: "Run a suite of benchmarks, or all of them. The report goes to standard output, and progress to standard error.",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			var names []string
			for _, suite := range cmd.Commands() {
				names = append(names, suite.Name())
			}
			return fmt.Errorf("there is no suite %q; the nearest is %s, of %s", args[0], shared.Nearest(args[0], names), strings.Join(names, ", "))
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.run(cmd, flags, "")
		},
	}
	common := run.PersistentFlags()
	common.IntVar(&flags.Ranks, "np", 0, "number of ranks (default as many as give each thread a fast core, or a CPU of --cpus)")
	common.IntVar(&flags.Threads, "threads", 1, "threads in each rank, which share DGEMM, HPL, Gemm, STREAM and FFT")
	common.StringVar(&flags.CPUs, "cpus", "", "logical CPUs that the ranks' threads take in turn, such as 0-3,8 (default spread over the fast cores)")
	common.StringVar(&flags.Kernel, "kernel", shared.Auto, "instruction set of the kernels; on this CPU: "+strings.Join(catalog.Kernels, ", "))
	common.IntVar(&flags.Repeat, "repeat", 1, "run each section this many times, up to 100, and report the median, the best and the spread")
	common.StringVar(&flags.Transport, "transport", shared.Auto, "what carries the messages: "+strings.Join(catalog.Transports, ", ")+"; imb and bandwidth take several, such as shm,tcp")
	common.StringVar(&flags.Link, "link", "", "slow the messages to those of an emulated network, such as latency=50us,bandwidth=1Gbit/s")
	common.StringVar(&flags.Interface, "iface", "", "network between the hosts: an interface's name or a subnet, or several with commas between (default the one that reaches NATS)")
	flags.route.add(common)
	flags.acceptance.add(common)
	common.StringVar(&flags.Preset, "preset", "", "quick (under a minute; the default), standard (about ten minutes) or full (80% of memory)")
	common.Float64Var(&flags.Watts, "watts", 0, "power of the whole system under load, for GFlop/s per watt (default what the sensors measure)")
	common.BoolVar(&flags.Profile, "profile", false, "record every communicator call, as IPM does")
	addTraceFlags(common, &flags.Spec)
	common.StringVar(&flags.format, "format", "text", "of the report: "+report.Names())
	common.StringVar(&flags.like, "like", "", "repeat the work of a run, given by its ID, a file or its link, and compare with it; other flags override")
	common.BoolVar(&flags.anonymous, "anonymous", false, "leave host and user names out of the report")
	for _, suite := range catalog.Suites {
		run.AddCommand(a.suiteCommand(suite, &flags))
		// With --like or --baseline, the run that is repeated names the suite, so the flags of any may follow.
		for _, o := range suite.Options {
			if run.Flag(o.Name) == nil {
				addOption(run, o).Hidden = true
			}
		}
	}
	acceptIMBArguments(run, catalog)
	return run
}

// suiteCommand makes a flag of each of the suite's options.
func (a *app) suiteCommand(suite shared.Suite, flags *runFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use: suite.Name, Short: suite.About, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.run(cmd, *flags, suite.Name) },
	}
	for _, o := range suite.Options {
		addOption(cmd, o)
	}
	if suite.InputFile != "" {
		cmd.Flags().StringVar(&flags.input, "input", "", "A file in the format of "+suite.InputFile+", in place of a preset.")
	}
	offerHPLDat(cmd, suite)
	return cmd
}

// optionMark annotates the flags that are options of a suite.
const optionMark = "option"

func addOption(cmd *cobra.Command, o shared.Option) *pflag.Flag {
	switch {
	case o.Switch:
		cmd.Flags().Bool(o.Name, o.Default == "true", o.About)
	case o.Choices != nil:
		cmd.Flags().String(o.Name, o.Default, o.About+" One of "+strings.Join(o.Choices, ", ")+".")
	default:
		cmd.Flags().String(o.Name, o.Default, o.About)
	}
	flag := cmd.Flag(o.Name)
	flag.Annotations = map[string][]string{optionMark: nil}
	return flag
}

// spec returns what the flags say.
func (f runFlags) spec(cmd *cobra.Command, suite string) (shared.Spec, error) {
	spec := f.Spec
	spec.Suite, spec.Options = suite, map[string]string{}
	spec.Duration = f.acceptance.duration.Seconds()
	// In a spec, zero stands for the default.
	for _, name := range []string{"np", "threads", "repeat", "trace-events"} {
		if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "0" {
			return spec, fmt.Errorf("--%s must be at least 1", name)
		}
	}
	if cmd.Flags().Changed("watts") && spec.Watts == 0 {
		return spec, errors.New("--watts must be above 0")
	}
	if cmd.Flags().Changed("cpus") && strings.TrimSpace(spec.CPUs) == "" {
		return spec, errors.New("--cpus is empty; write a list such as 0-3,8")
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if _, is := flag.Annotations[optionMark]; is {
			spec.Options[flag.Name] = flag.Value.String()
		}
	})
	if !cmd.Flags().Changed("input") {
		return spec, nil
	}
	file, err := os.Open(f.input)
	if err != nil {
		return spec, err
	}
	defer file.Close()
	if spec.HPL, err = hplinput.Read(file, suite != "hpl"); err != nil {
		return spec, fmt.Errorf("%s: %w", f.input, err)
	}
	return spec, nil
}

// run runs a suite. If none is named, that is the one of --like or --baseline, or else all.
func (a *app) run(cmd *cobra.Command, flags runFlags, suite string) error {
	return a.withSession(cmd, flags.route, func(session *launch.Session) error { return a.runIn(session, cmd, flags, suite) })
}

func (a *app) runIn(session *launch.Session, cmd *cobra.Command, flags runFlags, suite string) error {
	format, err := report.Find(flags.format)
	if err != nil {
		return usage(err)
	}
	if format.Name == report.Original {
		return usage(report.ErrNoOriginal)
	}
	spec, err := flags.spec(cmd, suite)
	if err != nil {
		return usage(err)
	}
	ctx, given := cmd.Context(), cmd.Flags().Changed
	criteria, err := flags.acceptance.check(given)
	if err != nil {
		return usage(err)
	}
	if isSweep(cmd) {
		return a.sweep(cmd, session, flags, spec, criteria, format)
	}
	return a.withOpened(ctx, store.OpenToRun, func(s *store.Store) error {
		var like, baseline *model
		if given("like") {
			if like, err = findModel(ctx, s, "like", flags.like); err != nil {
				return err
			}
		}
		if given("baseline") {
			if baseline, criteria.Baseline, err = flags.acceptance.findBaseline(ctx, s); err != nil {
				return err
			}
		}
		repeated := cmp.Or(like, baseline)
		if repeated != nil {
			spec.Ranks = cmp.Or(spec.Ranks, repeated.ranksOn(session.Route))
			if spec, err = repeated.spec(spec, given); err != nil {
				return usage(err)
			}
		}
		spec.Suite = cmp.Or(spec.Suite, shared.AllSuites)
		if format.Name == "ipm-xml" && !spec.Profile {
			return usage(errors.New("--format ipm-xml needs --profile"))
		}
		if format.Name == report.Perfetto && !spec.Trace {
			return usage(errors.New("--format perfetto needs --trace"))
		}
		if err := checkHPLDat(cmd, format, spec); err != nil {
			return usage(err)
		}
		run, err := runner.SubmitJudged(ctx, s, spec, session, criteria)
		_, refused := errors.AsType[runner.RefusedError](err)
		switch {
		case refused && repeated != nil:
			return usage(repeated.refusal(err, spec))
		case refused:
			return usage(err)
		case err != nil:
			return err
		}
		link := a.linkTo(ctx, s, run.ID())
		if err := run.Unstored(); err != nil {
			link = fmt.Sprintf("Keep its report: the store has no room for it (%v).", err)
		}
		view := newProgressView(os.Stderr, run.ID(), link)
		result, storeErr := run.Execute(ctx, view.update)
		if view.close(); run.Refused() {
			return usage(errors.New(result.Error))
		}
		a.sayCauseFirst(result)
		writeErr := withTrace(context.WithoutCancel(ctx), s, run.ID(), format).Write(cmd.OutOrStdout(), withoutNames(result, flags.anonymous))
		view.conclude(result)
		if like != nil {
			writeErr = errors.Join(writeErr, a.compareWith(cmd, s, like, result, flags))
		}
		return errors.Join(outcome(result), storeErr, writeErr, saveHPLDat(cmd, result), flags.acceptance.saveJUnit(withoutNames(result, flags.anonymous)))
	})
}
