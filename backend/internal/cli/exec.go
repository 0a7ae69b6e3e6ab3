package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/backend/internal/runner"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

const execAbout = `Run a program on several ranks, as mpirun does. Everything after PROGRAM is its own.

A Go program joins the others through the package github.com/flopdeck/flopdeck/ranks/comm. Any program can read its rank and their number from FLOPDECK_RANK and FLOPDECK_SIZE. Its output is passed through, and rank 0 gets standard input. If a rank fails, it is named, the others are ended, and the exit status is 1. A report follows the program's output only with --profile or --format.`

func (a *app) execCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use: "exec [flags] PROGRAM [ARG...]", Short: "Run a program of your own on several ranks", Long: execAbout,
		Example: "  flopdeck exec --np 4 hostname\n  flopdeck exec --np 4 --profile ./heat -n 512",
		Args: func(_ *cobra.Command, words []string) error {
			if len(words) == 0 || words[0] == "" {
				return errors.New("exec needs a program, as in: flopdeck exec --np 4 hostname")
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE:              func(cmd *cobra.Command, words []string) error { return a.exec(cmd, flags, words) },
	}
	cmd.Flags().SetInterspersed(false)
	flags.addForRanks(cmd.Flags(), ranks.Catalog(ranks.Capacity{}), reportFormats(report.Original, hplDatFormat))
	return cmd
}

func (a *app) exec(cmd *cobra.Command, flags runFlags, words []string) error {
	// The ranks are apart from the terminal, and must not outlive this process when that or a pipe is closed.
	if !signal.Ignored(syscall.SIGHUP) {
		ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP)
		defer stop()
		cmd.SetContext(ctx)
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	output := &lineEnds{Writer: os.Stdout}
	program := &launch.Program{Words: words, Stdin: os.Stdin, Stdout: output, Stderr: os.Stderr, Merged: sameFile(os.Stdout, os.Stderr)}
	program.Folder, _ = os.Getwd() // without one, each host uses its own
	complaints := output
	if !program.Merged {
		complaints = &lineEnds{Writer: os.Stderr}
		program.Stderr = complaints
	}
	flags.Suite, flags.Program, flags.route.program = shared.Exec, words, program
	return a.withSession(cmd, flags.route, func(session *launch.Session) error {
		format, err := flags.checkExec(cmd, session.Route)
		if err != nil {
			return usage(err)
		}
		return a.withOpened(cmd.Context(), store.OpenToRun, func(s *store.Store) error {
			session.Say = func(text string) {
				complaints.endLine()
				say(text)
			}
			result, err := a.execute(cmd, s, flags.Spec, session)
			if output.closed.Load() { // as under "| head", which ends any other command without a word
				return exitError{statusClosedPipe, errSaid}
			}
			if result == nil || result.Status != shared.Finished || flags.Profile || flags.Trace {
				complaints.endLine()
			}
			if result == nil {
				return err
			}
			if cmd.Flags().Changed("format") || len(result.Profiles) > 0 {
				a.sayCauseFirst(result)
				output.endLine()
				format = withTrace(context.WithoutCancel(cmd.Context()), s, result.ID, format)
				err = errors.Join(err, format.Write(os.Stdout, withoutNames(result, flags.anonymous)))
			}
			if sayTraceGaps(result); result.Status == shared.Finished && (flags.Profile && result.Profiles == nil || flags.Trace && result.Trace == nil) {
				session.Say("Nothing was recorded: that needs a program that calls comm.Join and comm.Finish.")
			}
			if result.Status == shared.Cancelled {
				return exitError{statusInterrupted, errors.Join(errors.New("the run was cancelled"), err)}
			}
			if flag := misplacedFlag(cmd, words); flag != "" && result.Status == shared.Aborted {
				sayf("%s went to the program. If it was meant for flopdeck, put it before %s.", flag, shared.Printable(words[0]))
			}
			return errors.Join(outcome(result), err)
		})
	})
}

// checkExec refuses what it can before anything is stored, and returns the format of the report.
func (f runFlags) checkExec(cmd *cobra.Command, route launch.Route) (report.Format, error) {
	format, err := f.format.report()
	if err == nil && f.format.check() != nil {
		err = fmt.Errorf("the run of a program has no --format %s", format.Name)
	}
	if err = cmp.Or(err, checkRecording(format, f.Spec), refuseZeros(cmd.Flags())); err != nil {
		return format, err
	}
	if route.Name == launch.LocalRoute || route.Start == nil { // over ssh, this host need not have it
		_, err = route.Program.Find()
	}
	return format, err
}

// misplacedFlag returns a flag of exec that stands among the program's arguments, or "".
func misplacedFlag(cmd *cobra.Command, words []string) string {
	for _, f := range flagsOf(cmd) {
		if flag := "--" + f.Name; !f.Changed && slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word+"=", flag+"=") }) {
			return flag
		}
	}
	return ""
}

// execute returns no result if the run was refused.
func (a *app) execute(cmd *cobra.Command, s *store.Store, spec shared.Spec, session *launch.Session) (*shared.Result, error) {
	ctx := cmd.Context()
	run, err := runner.Submit(ctx, s, spec, session)
	if isRefusal(err) {
		return nil, usage(err)
	} else if err != nil {
		return nil, err
	}
	sayf("Run %s\n%s", run.ID(), a.linkToRun(ctx, s, run))
	result, err := run.Execute(ctx, func(*shared.Result, shared.Event) {})
	if run.Refused() {
		return nil, usage(errors.New(result.Error))
	}
	return result, err
}

func sameFile(a, b *os.File) bool {
	first, errA := a.Stat()
	second, errB := b.Stat()
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// lineEnds lets flopdeck's own words start on a new line, where the program has not ended its last.
type lineEnds struct {
	io.Writer
	open atomic.Bool
	// closed is set when nobody reads any more.
	closed atomic.Bool
}

func (l *lineEnds) Write(b []byte) (int, error) {
	if len(b) > 0 {
		l.open.Store(b[len(b)-1] != '\n')
	}
	n, err := l.Writer.Write(b)
	if errors.Is(err, syscall.EPIPE) {
		l.closed.Store(true)
	}
	return n, err
}

func (l *lineEnds) endLine() {
	if l.open.Load() {
		_, _ = l.Write([]byte{'\n'})
	}
}
