package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/accept"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
)

func (a *app) baselineCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "baseline", Short: "Save, list and delete the good runs that --baseline judges others by", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }, // or cobra would take any word for a command
	}
	cmd.AddCommand(a.saveBaselineCommand(), a.listBaselinesCommand(), a.deleteBaselineCommand())
	return cmd
}

func (a *app) saveBaselineCommand() *cobra.Command {
	var replace bool
	cmd := &cobra.Command{
		Use: "save ID NAME", Short: "Give a name to a finished run whose checks passed", Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, id, name := cmd.Context(), args[0], args[1]
			return a.withStore(ctx, func(s *store.Store) error {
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
				fmt.Fprintf(os.Stderr, "Saved. To judge a run by it: flopdeck run --baseline '%s'\n", name)
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&replace, "replace", false, "take the name from the run that has it")
	return cmd
}

func (a *app) listBaselinesCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use: "list", Short: "List the baselines with their runs", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if format != "text" && format != "json" {
				return usage(fmt.Errorf("the format must be text or json, not %q", format))
			}
			return a.withStore(cmd.Context(), func(s *store.Store) error {
				baselines, err := s.Baselines(cmd.Context())
				switch {
				case err != nil:
					return err
				case format == "json":
					return json.NewEncoder(cmd.OutOrStdout()).Encode(baselines)
				}
				return writeBaselines(cmd.OutOrStdout(), baselines)
			})
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "of the list: text, json")
	return cmd
}

func writeBaselines(w io.Writer, baselines []store.Baseline) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "name\tid\tsaved\thost\tsuite\tranks") // Flush reports any error
	for _, b := range baselines {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%d\n",
			b.Name, b.Run.ID, b.Saved.Local().Format("2006-01-02 15:04"), shared.Printable(b.Run.Machine()), shared.Printable(b.Run.Suite), b.Run.Ranks)
	}
	return table.Flush()
}

func (a *app) deleteBaselineCommand() *cobra.Command {
	return &cobra.Command{
		Use: "delete NAME...", Short: "Forget baselines; their runs stay", Args: cobra.MinimumNArgs(1),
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
