package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/store"
)

func (a *app) deleteCommand() *cobra.Command {
	return &cobra.Command{
		Use: "delete ID...", Short: "Delete runs for good, which ends their links",
		Long:    "Delete runs for good, which ends their links. A run that is under way, or a baseline, is refused.\n\n" + idHelp,
		Example: "  flopdeck delete k3xq 7fwa",
		Args:    atLeast(1), ValidArgsFunction: a.completeFrom(runChoices),
		RunE: func(cmd *cobra.Command, names []string) error {
			return a.withStore(cmd.Context(), func(s *store.Store) error {
				ids, err := wholeIDs(cmd.Context(), s, names)
				if err != nil {
					return err
				}
				if err := s.Delete(cmd.Context(), ids...); err != nil {
					return asUsage(err)
				}
				sayf("Deleted %s.", strings.Join(ids, ", "))
				return nil
			})
		},
	}
}
