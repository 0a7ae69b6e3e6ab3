package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/backend/internal/launcher"
	"github.com/flopdeck/flopdeck/shared"
)

// findTask finds out whether a launcher has started this process among others. Only the first then answers --help.
func (a *app) findTask(root *cobra.Command) {
	if a.task, a.taskErr = launcher.Detect(); a.task != nil && a.task.Rank > 0 {
		root.SetHelpFunc(func(*cobra.Command, []string) {})
	}
}

// leaveToRankZero drops an error of usage that rank 0 meets too. A task that failed first would
// have mpirun end rank 0 before it has spoken. But a file may be missing on one host alone.
func (a *app) leaveToRankZero(cmd *cobra.Command, err error) error {
	joint := !cmd.HasParent() || reachesHosts(cmd)
	if _, ofFile := errors.AsType[*fs.PathError](err); a.task == nil || a.task.Rank == 0 || !joint || ofFile && a.task.Speaks {
		return err
	}
	return nil
}

// sayCauseFirst keeps the cause of an aborted run from being cut off with the end of its report.
func (a *app) sayCauseFirst(r *shared.Result) {
	if a.task != nil && a.task.CutsOutput && r.Status == shared.Aborted {
		sayf("flopdeck: %s\nOpen MPI 4 may cut the report short. \"flopdeck show %s\" prints all of it.", r.Error, r.ID)
	}
}

// asTask is [app.withSession] under a launcher. Only the owner calls use.
func (a *app) asTask(cmd *cobra.Command, flags routeFlags, use func(*launch.Session) error) error {
	ctx, task := cmd.Context(), a.task
	rendezvous, err := a.rendezvous(cmd, flags)
	if err != nil {
		return a.leaveToRankZero(cmd, usage(err))
	}
	var status int
	if task.Owns() {
		err = rendezvous.Own(ctx, say, func(session *launch.Session) { status = conclude(interruption(ctx, use(session))) })
	} else {
		status, err = rendezvous.Work(ctx)
	}
	switch {
	case errors.Is(err, context.Canceled):
		status = statusInterrupted
	case err != nil && task.Speaks:
		return exitError{statusFailed, err}
	case err != nil:
		status = statusFailed
	case status == 0:
		return nil
	}
	return exitError{status, errSaid}
}

func (a *app) rendezvous(cmd *cobra.Command, flags routeFlags) (*launcher.Rendezvous, error) {
	for _, name := range []string{"hosts", "hostfile", "exclude"} {
		if f := cmd.Flag(name); f.Changed && !isOption(f) {
			return nil, fmt.Errorf("--%s cannot go with the %d tasks of %s, which are the ranks; choose the hosts there", name, a.task.Size, a.task.Launcher)
		}
	}
	route, err := flags.complete(cmd, a.task.Route())
	if err != nil {
		return nil, err
	}
	return a.task.Rendezvous(route, a.folder)
}
