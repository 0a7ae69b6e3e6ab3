package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/accept"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

const howToSaveBaseline = "flopdeck baseline save ID NAME saves one"

func (a *app) baselineCommand() *cobra.Command {
	return menu(&cobra.Command{
		Use: "baseline", Short: "Name the good runs that --baseline judges others by",
		Example: "  flopdeck baseline save last rack-a\n  flopdeck run --baseline rack-a --tolerance 5%",
	}, a.saveBaselineCommand(), a.listBaselinesCommand(), a.deleteBaselineCommand())
}

func (a *app) saveBaselineCommand() *cobra.Command {
	var replace bool
	cmd := &cobra.Command{
		Use: "save ID NAME", Short: "Give a name to a finished run whose checks passed",
		Long:    "Give a name to a finished run whose checks passed.\n\n" + idHelp,
		Example: "  flopdeck baseline save last rack-a",
		Args:    takes(2, ""), ValidArgsFunction: firstOnly(a.completeFrom(runChoices)),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, name := cmd.Context(), args[1]
			return a.withRun(ctx, args[0], func(s *store.Store, id string) error {
				result, err := s.Result(ctx, id)
				if err != nil {
					return asUsage(err)
				}
				if err := accept.Eligible(result); err != nil {
					return usage(err)
				}
				if err := s.SaveBaseline(ctx, name, id, replace); err != nil {
					return asUsage(err)
				}
				sayf("Saved. To judge a run by it: flopdeck run --baseline '%s'%s", name, hostsFlagOf(result))
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "take the name from the run that has it")
	return cmd
}

func (a *app) listBaselinesCommand() *cobra.Command {
	var format formatFlag
	cmd := &cobra.Command{
		Use: "list", Short: "List the baselines with their runs", Args: takes(0, ""),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := format.check(); err != nil {
				return err
			}
			return a.withStore(cmd.Context(), func(s *store.Store) error {
				baselines, err := s.Baselines(cmd.Context())
				if err != nil {
					return err
				}
				if len(baselines) == 0 {
					defer say("There are no baselines yet; " + howToSaveBaseline + ".")
				}
				return writeRows(cmd.OutOrStdout(), format, baselines, "name\tid\tsaved\thost\tsuite\tranks", func(b store.Baseline) string {
					return fmt.Sprintf("%s\t%s\t%s\t%s\t%s\t%d",
						b.Name, b.Run.ID, b.Saved.Local().Format(toTheMinute), shared.Printable(b.Run.Machine()), shared.Printable(b.Run.Suite), b.Run.Ranks)
				})
			})
		},
	}
	format.add(cmd.Flags(), "text", "json")
	return cmd
}

func (a *app) deleteBaselineCommand() *cobra.Command {
	return &cobra.Command{
		Use: "delete NAME...", Short: "Forget baselines; their runs stay",
		Args: atLeast(1), ValidArgsFunction: a.completeFrom(baselineChoices),
		RunE: func(cmd *cobra.Command, names []string) error {
			return a.withStore(cmd.Context(), func(s *store.Store) error {
				var errs []error
				for _, name := range names {
					errs = append(errs, s.DeleteBaseline(cmd.Context(), name))
				}
				return asUsage(errors.Join(errs...))
			})
		},
	}
}

func baselineNames(saved []store.Baseline) (names []string) {
	for _, b := range saved {
		names = append(names, b.Name)
	}
	return names
}
