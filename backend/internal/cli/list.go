package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/report"
	"github.com/flopdeck/flopdeck/backend/internal/store"
)

func (a *app) listCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use: "list", Short: "List the stored runs, newest first", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			write, known := report.ListFormats[name]
			if !known {
				return usage(fmt.Errorf("the format must be one of text, json, csv, not %q", name))
			}
			return a.withStore(cmd.Context(), func(s *store.Store) error {
				runs, err := s.List(cmd.Context(), -1)
				if err != nil {
					return err
				}
				return write(cmd.OutOrStdout(), runs)
			})
		},
	}
	cmd.Flags().StringVar(&name, "format", "text", "of the list: text, json, csv")
	return cmd
}
