// Package cli is the command line.
package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/launcher"
	"github.com/flopdeck/flopdeck/backend/internal/ssh"
	"github.com/flopdeck/flopdeck/ranks"
)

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
	if len(os.Args) == 2 {
		switch os.Args[1] { // what flopdeck starts itself as
		case launch.RankCommand:
			signal.Ignore(os.Interrupt) // Ctrl-C is for the owner, which then ends its ranks
			return conclude(ranks.Main())
		case launch.AwakeCommand:
			return conclude(launch.StayAwake())
		case ssh.KeepCommand:
			return conclude(ssh.Keep())
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	a := &app{source: source}
	root := a.rootCommand()
	a.findTask(root)
	cmd, err := execute(ctx, root)
	if err != nil && !a.started {
		err = a.leaveToRankZero(cmd, usage(fmt.Errorf("%w\nSee \"%s --help\" for more", err, cmd.CommandPath())))
	}
	return conclude(interruption(ctx, err))
}

func init() { cobra.EnableCommandSorting = false } // help lists the commands as they are added

func (a *app) rootCommand() *cobra.Command {
	root := menu(&cobra.Command{
		Use: "flopdeck", Short: "Measure how fast a machine really is",
		Long: "flopdeck measures how fast a machine or a cluster really is, checks every result, and shows the run live in a browser.",
		Example: `  flopdeck run                            # every suite, in under a minute
  flopdeck serve                          # the dashboard
  flopdeck check --hosts 'node[01-16]'    # which node is slow?
  flopdeck show last --format markdown    # the latest run, for a forum`,
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
	})
	root.PersistentFlags().StringVar(&a.data, "data", "", "keep the runs in the folder `DIR` (default $FLOPDECK_DATA, or flopdeck in $XDG_DATA_HOME or ~/.local/share)")
	addGroup(root, "Measure", a.runCommand(), a.sweepCommand(), a.execCommand())
	addGroup(root, "Accept a cluster", a.doctorCommand(), a.checkCommand(), a.baselineCommand())
	addGroup(root, "Work with results", a.listCommand(), a.showCommand(), a.compareCommand(), a.importCommand(), a.labelCommand(), a.deleteCommand())
	addGroup(root, "Watch and share", a.serveCommand(), a.pushCommand(), a.tokenCommand(), agentCommand())
	describeBuild(root)
	offerHelp(root)
	a.offerCompletion(root)
	root.SetFlagErrorFunc(explainFlagError)
	return root
}

// say tells the user something beside the report.
func say(text string) { fmt.Fprintln(os.Stderr, text) }

func sayf(format string, args ...any) { say(fmt.Sprintf(format, args...)) }
