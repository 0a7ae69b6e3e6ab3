package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flopdeck/flopdeck/backend/internal/machine"
)

// describeBuild adds --version, and the commands that tell about flopdeck itself.
func describeBuild(root *cobra.Command) {
	// Cobra's own Version would have every command hash the source first.
	asked, explain := root.Flags().BoolP("version", "v", false, "name this build"), root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if *asked {
			return nameBuild(cmd, args)
		}
		return explain(cmd, args)
	}
	root.AddCommand(manualCommand(), &cobra.Command{
		Use: "version", Short: "Name this build: its version, commit, source, toolchain and platform", Args: cobra.NoArgs,
		Long: `Name this build, as every result does. +dirty means that files differed from the commit, and devel that Go knew of none.
The word after "source" is a hash of flopdeck's source. All hosts of a run must have the same.`,
		RunE: nameBuild,
	})
}

func nameBuild(cmd *cobra.Command, _ []string) error {
	_, err := fmt.Fprintln(cmd.OutOrStdout(), "flopdeck version", machine.Build())
	return err
}
