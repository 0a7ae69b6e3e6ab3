package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/shared"
	"github.com/flopdeck/flopdeck/shared/compare"
)

func (a *app) compareCommand() *cobra.Command {
	var (
		baseline  string
		format    formatFlag
		anonymous bool
	)
	cmd := &cobra.Command{
		Use: "compare ID ID...", Short: "Show stored runs side by side",
		Long:    fmt.Sprintf("Show up to %d stored runs side by side, against one of them.\n\n%s", compare.MaxRuns, idHelp),
		Example: "  flopdeck compare k3xq last\n  flopdeck compare k3xq 7fwa last --format markdown",
		Args:    atLeast(1), ValidArgsFunction: a.completeFrom(runChoices),
		RunE: func(cmd *cobra.Command, names []string) error {
			if err := format.check(); err != nil {
				return err
			}
			ctx := cmd.Context()
			return a.withStore(ctx, func(s *store.Store) error {
				q, err := queryOf(ctx, s, names, baseline)
				if err != nil {
					return err
				}
				var results []*shared.Result
				for _, id := range q.Runs {
					result, err := s.Result(ctx, id)
					if err != nil {
						return asUsage(err)
					}
					results = append(results, withoutNames(result, anonymous))
				}
				return a.writeComparison(ctx, s, cmd.OutOrStdout(), format.name, q, results)
			})
		},
	}
	cmd.Flags().StringVar(&baseline, "baseline", "", "set the others against the run with this `ID` (default the first)")
	format.add(cmd.Flags(), strings.Split(report.ComparisonNames, ", ")...)
	addAnonymous(cmd.Flags(), &anonymous)
	return cmd
}

func queryOf(ctx context.Context, s *store.Store, names []string, baseline string) (q compare.Query, err error) {
	ids, err := wholeIDs(ctx, s, append([]string{baseline}, names...))
	if err != nil {
		return q, err
	}
	if q, err = compare.NewQuery(ids[1:], ids[0]); err != nil {
		return q, usage(fmt.Errorf("%w; flopdeck list shows the runs in this store, and flopdeck import adds files to it", err))
	}
	if len(q.Runs) < 2 {
		return q, usage(errors.New("a comparison needs at least two different runs"))
	}
	return q, nil
}

// writeComparison compares the results of a query, and says where its page is.
func (a *app) writeComparison(ctx context.Context, s *store.Store, w io.Writer, format string, q compare.Query, results []*shared.Result) error {
	write, err := report.FindComparison(format)
	if err != nil {
		return err
	}
	defer say("\n" + a.linkTo(ctx, s, q.Link()))
	return write(w, compare.New(results, q.BaselineIndex()))
}
