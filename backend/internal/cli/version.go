package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/machine"
)

// describeBuild adds --version, and the commands that tell about flopdeck itself.
func describeBuild(root *cobra.Command) {
	root.Version = machine.Build()
	root.AddCommand(manualCommand(), &cobra.Command{
		Use: "version", Short: "Name this build: its version, commit, source, toolchain and platform", Args: cobra.NoArgs,
		Long: `Name this build, as every result does. +dirty means that files differed from the commit, and devel that Go knew of none.
The word after "source" is a hash of flopdeck's source. All hosts of a run must have the same.`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "flopdeck version", root.Version)
			return err
		},
	})
}
