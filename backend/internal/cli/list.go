package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/backend/internal/store"
	"github.com/flopdeck/flopdeck/ranks"
	"github.com/flopdeck/flopdeck/shared"
)

func (a *app) listCommand() *cobra.Command {
	var (
		format formatFlag
		q      store.Query
	)
	cmd := &cobra.Command{
		Use: "list", Short: "List, search and rank the stored runs, newest first", Args: takes(0, "words to look for go after --search"),
		Example: `  flopdeck list --search "epyc nightly"
  flopdeck list --origin imported --sort date
  flopdeck list --figure HPL --per-core --limit 10`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := format.check(); err != nil {
				return err
			}
			return a.withStore(cmd.Context(), func(s *store.Store) error {
				listing, err := s.Search(cmd.Context(), q)
				if err != nil {
					return asUsage(err)
				}
				if f := listing.Figure; f != nil {
					sayf("%s by %s; %s is better.", shared.Count(listing.Total, "run"), shared.Printable(f.Label), f.Better)
				}
				if len(listing.Runs) == 0 {
					defer say(a.whyNoRuns(cmd.Context(), s))
				}
				return report.ListFormats[format.name](cmd.OutOrStdout(), listing.Runs)
			})
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	choice := func(value *string, name, about string, choices []string) {
		flags.StringVar(value, name, "", about+strings.Join(choices, ", "))
		offer(flags, name, choices...)
	}
	flags.StringVar(&q.Search, "search", "", "keep the runs that have all these `WORDS` in their title, tags, note, host, CPU, suite, format, file name or ID")
	flags.StringVar(&q.Suite, "suite", "", "keep the runs of this `SUITE`")
	offer(flags, "suite", suiteNames()...)
	flags.StringVar(&q.Host, "host", "", "keep the runs of this `HOST`")
	flags.StringArrayVar(&q.Tags, "tag", nil, "keep the runs with this `TAG`; may be repeated")
	choice(&q.Status, "status", "keep the runs with this `STATUS`: ", store.Statuses)
	choice(&q.Verdict, "verdict", "keep the runs with this `VERDICT`: ", store.Verdicts)
	choice(&q.Origin, "origin", "keep the runs of this `ORIGIN`: ", shared.Origins())
	choice(&q.Sort, "sort", "sort by this `FIELD`, by default the first: ", store.Sorts)
	flags.BoolVar(&q.Reverse, "reverse", false, "turn the order around")
	flags.StringVar(&q.Figure, "figure", "", "rank the runs by the headline figure with this `KEY` or label, such as HPL")
	flags.BoolVar(&q.PerCore, "per-core", false, "rank by the figure's value per core")
	flags.IntVar(&q.Limit, "limit", 0, "list at most `N` runs (default all)")
	flags.IntVar(&q.Offset, "offset", 0, "skip the first `N` runs")
	format.add(flags, "text", "json", "csv")
	return cmd
}

func suiteNames() (names []string) {
	for _, suite := range ranks.Catalog(ranks.Capacity{}).Suites {
		names = append(names, suite.Name)
	}
	return append(names, shared.Exec)
}

// whyNoRuns explains an empty list. A store that is empty may be another than the user meant.
func (a *app) whyNoRuns(ctx context.Context, s *store.Store) string {
	if all, _ := s.Search(ctx, store.Query{Limit: 1}); all.Total > 0 {
		return "No run matches."
	}
	dir, _ := a.folder()
	return fmt.Sprintf("There are no runs in %s yet; flopdeck run makes one, and flopdeck import adds other tools' reports.", dir)
}
