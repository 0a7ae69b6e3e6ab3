package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/doctor"
	"github.com/flopdeck/flopdeck/backend/internal/launch"
	"github.com/flopdeck/flopdeck/shared"
)

func (a *app) doctorCommand() *cobra.Command {
	var (
		route   routeFlags
		network string
		format  formatFlag
	)
	cmd := &cobra.Command{
		Use: "doctor", Short: "Find what would stop or spoil a run, and say how to mend it", Args: takes(0, hostsHint),
		Long: "Reach the hosts as a run would, and check their links in both directions, their limits, memory, huge pages and CPU governor. " +
			"Nothing is changed or stored. The exit status is 1 for a problem, and 0 with mere advice. It measures no speed: flopdeck check does that next.",
		Example: `  flopdeck doctor
  flopdeck doctor --hosts 'node[01-16]' --iface 10.1.0.0/16`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withSession(cmd, route, func(session *launch.Session) error { return a.examine(cmd, session, network, format) })
		},
	}
	flags := cmd.Flags()
	route.add(flags)
	addInterface(flags, &network)
	format.add(flags, "text", "json")
	return cmd
}

func (a *app) examine(cmd *cobra.Command, session *launch.Session, network string, format formatFlag) error {
	if err := format.check(); err != nil {
		return err
	}
	store, err := a.folder()
	if err != nil {
		return usage(err)
	}
	survey, err := session.Examine(cmd.Context(), network, store)
	if errors.Is(err, launch.ErrNoSuchNetwork) {
		return usage(fmt.Errorf("--iface %q: %w", network, err))
	} else if err != nil {
		return err
	}
	report := doctor.Diagnose(survey)
	if err := doctor.Formats[format.name](report, cmd.OutOrStdout()); err != nil || report.Problems == 0 {
		return err
	}
	return fmt.Errorf("%s would stop or spoil a run", shared.Count(report.Problems, "problem"))
}
