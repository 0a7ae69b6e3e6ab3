// Package cli is the command line.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/launcher"
	"github.com/flopdeck/flopdeck/backend/internal/machine"
	"github.com/flopdeck/flopdeck/backend/internal/ssh"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

// The exit statuses beside 0.
const (
	statusFailed      = 1
	statusUsage       = 2
	statusInterrupted = 130
)

// exitError is an error with the status that it calls for.
type exitError struct {
	status int
	error
}

func (e exitError) Unwrap() error { return e.error }

func usage(err error) error { return exitError{statusUsage, err} }

// app holds what all commands share.
type app struct {
	source fs.FS
	data   string
	// started means that the arguments were understood, so that an error is no longer one of usage.
	started bool
	// task is set if a launcher has started this process among others.
	task    *launcher.Task
	taskErr error
}

// Main runs the command line and returns the exit status. Source holds the dashboard's source.
func Main(source fs.FS) int {
	if len(os.Args) == 2 && os.Args[1] == launch.RankCommand {
		signal.Ignore(os.Interrupt) // Ctrl-C is for the owner, which then ends its ranks
		return conclude(ranks.Main(), true)
	}
	if len(os.Args) == 2 && os.Args[1] == launch.AwakeCommand {
		return conclude(launch.StayAwake(), true)
	}
	if len(os.Args) == 2 && os.Args[1] == ssh.KeepCommand {
		return conclude(ssh.Keep(), true)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	a := &app{source: source}
	root := &cobra.Command{
		Use: "flopdeck", Short: "Measure how fast a machine really is", Version: machine.Version(),
		Long:          "flopdeck measures how fast a machine really is, checks every result, and shows the run live in a browser.",
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
	}
	root.PersistentFlags().StringVar(&a.data, "data", "", "folder of the store (default $FLOPDECK_DATA, or flopdeck in $XDG_DATA_HOME)")
	root.SetFlagErrorFunc(suggestFlag)
	root.AddCommand(a.runCommand(), a.serveCommand(), a.listCommand(), a.showCommand(), a.importCommand())
	root.AddCommand(a.checkCommand(), a.sweepCommand())
	root.AddCommand(a.baselineCommand())
	root.AddCommand(append(a.compareCommands(), a.accessCommands()...)...)
	root.AddCommand(a.doctorCommand())
	root.AddCommand(a.execCommand())
	a.findTask(root)
	cmd, err := root.ExecuteContextC(ctx)
	if !a.started {
		err = a.leaveToRankZero(cmd, err)
	}
	return conclude(interruption(ctx, err), a.started)
}

// interruption blames a signal for an error that came after it.
func interruption(ctx context.Context, err error) error {
	if _, decided := errors.AsType[exitError](err); err != nil && !decided && ctx.Err() != nil {
		return exitError{statusInterrupted, errors.New("interrupted")}
	}
	return err
}

func suggestFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	return fmt.Errorf("%w; the nearest is --%s", err, shared.Nearest(cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName()), names))
}

func conclude(err error, started bool) int {
	if err == nil {
		return 0
	}
	exit, decided := errors.AsType[exitError](err)
	if !errors.Is(exit.error, errSaid) {
		fmt.Fprintln(os.Stderr, "flopdeck:", err)
	}
	if decided {
		return exit.status
	}
	if !started {
		fmt.Fprintln(os.Stderr, "Add --help to see the commands and flags.")
		return statusUsage
	}
	return statusFailed
}

// folder returns that of the store.
func (a *app) folder() (string, error) {
	if dir := cmp.Or(a.data, os.Getenv("FLOPDECK_DATA")); dir != "" {
		return dir, nil
	}
	return store.DefaultDir()
}

// withStore opens the store for the time of a command.
func (a *app) withStore(ctx context.Context, use func(*store.Store) error) error {
	return a.withOpened(ctx, store.Open, use)
}

func (a *app) withOpened(ctx context.Context, open func(context.Context, string) (*store.Store, error), use func(*store.Store) error) (err error) {
	dir, err := a.folder()
	if err != nil {
		return usage(err)
	}
	s, err := open(ctx, dir)
	if err != nil {
		return err
	}
	defer s.Close()
	return use(s)
}
